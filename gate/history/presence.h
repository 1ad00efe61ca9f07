/* Whether a benchmark or a machine is still in use, from the files that it appears in. It is pure.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* `seen` has the rising indices, below `files`, of the `count` files that have it. Machines and
 * programs may take turns, so it is gone only when the files since its last are more than twice
 * those that it has lately missed in a row, and more than `grace`. */
bool is_gone(const size_t *seen, size_t count, size_t files, size_t grace);
