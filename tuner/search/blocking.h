/* Finds the block size of expressions, and the work from which they should use threads. */
#pragma once

#include "runtime/table/table.h"

enum { BLOCK_SIZES = 6 };
#define SMALLEST_BLOCK_BYTES ((size_t)1024) /* each of the others is twice the one before */
#define NEVER_THREADED ((size_t)1 << 53)

/* Runs kernels, so call it in isolation. With one thread it leaves `threads_from` as 0. */
elt_blocking search_blocking(int32_t most_threads);

/* The decisions. ns[formula][size] is a time, and gains[i] that of one thread over that of several
 * on a run of works[i], which rise. */
size_t choose_block_bytes(const double (*ns)[BLOCK_SIZES], size_t count, size_t usual_bytes);
size_t choose_threads_from(const double *gains, const size_t *works, size_t count);
