/* Spreads a range over a pool of threads, which starts on first need. */
#pragma once

#include "runtime/base/settings.h"

/* Starts a detached thread that takes none of the program's signals. False if it cannot. */
bool elt_start_thread(void *(*run)(void *));

/* How many of `wanted` threads a call may use: no more than its own limit or, if that is 0, the
 * process's; and no more than the CPUs that the calling thread may run on. */
int32_t elt_allowed_threads(int32_t wanted, int32_t calls_limit);

/* Calls `work` on pieces of [0, n), on at most `threads` threads, and returns the first failure.
 * It makes do with the threads that can be started, and works alone while another caller has the
 * pool. The caller is in the default floating-point mode, which the pool's threads inherit. */
typedef elt_status (*elt_range_fn)(const void *job, size_t first, size_t count);
elt_status elt_parallel(int32_t threads, size_t n, elt_range_fn work, const void *job);

/* The same where each of the n is work enough for a piece. */
elt_status elt_parallel_tasks(int32_t threads, size_t n, elt_range_fn work, const void *job);
