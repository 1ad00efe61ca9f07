/* Turns what Google Benchmark writes into JSON.
 *
 * Every version copies control characters and bytes that are not UTF-8 into its strings, and writes
 * numbers that are not finite as bare words. Before 1.5 it escaped no quote or backslash either. */
#pragma once

#include <stddef.h>

/* Valid JSON keeps its meaning. A byte that is not UTF-8 becomes the text \xNN, and a number that
 * is not finite becomes 0. `text` has a zero byte after `*length`. Release the result with free. */
char *repair_json(const char *text, size_t *length);
