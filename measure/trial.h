/* Timing candidates on problems. Both are the caller's own: the engine never looks behind them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COLD_PAUSE_NS 300e3

/* One candidate on one problem. */
typedef struct {
    const void *candidate, *problem;
    int32_t threads;
    bool cold;         /* one call a sample, after the thread pool has gone to sleep */
    size_t iterations; /* calls in a sample; the sampler chooses if it is 0 */
    double guessed_ns; /* of a call, or 0; it spares the sampler some calls to choose by */
} trial;

/* Interleaves trials: a call of trial t in round r takes ns[t * rounds + r]. A search knows nothing
 * else of how things run, so it can be given times that are computed or recorded. */
typedef void sampler(trial *trials, size_t count, size_t rounds, double *ns);

/* How one kind of candidate is called. It has `run` or, on a device with a clock of its own,
 * `run_timed`, which returns nanoseconds. They fail by isolation_blame. */
typedef struct {
    double sample_ns; /* how long a sample should last */
    void (*run)(const trial *t, size_t calls);
    double (*run_timed)(const trial *t, size_t calls);
    void (*warm_up)(const trial *t); /* before each sample; may be NULL */
} runner;

/* A sampler for those: it pins the thread if no trial needs others, chooses the iterations, and
 * tells the supervisor who is running. */
void sample_trials(const runner *r, trial *trials, size_t count, size_t rounds, double *ns);

/* Google Benchmark looks the machine over on first use. Call this before there are children, to
 * spare each of them that. */
void start_sampling(void);

/* One byte of each cache line is the quickest reader there can be, so it hides none of the wait for
 * an output that was streamed. */
static inline void read_every_line(const volatile char *data, size_t bytes) {
    enum { CACHE_LINE = 64 };
    _Pragma("GCC unroll 4") for (size_t at = 0; at < bytes; at += CACHE_LINE)(void) data[at];
}
