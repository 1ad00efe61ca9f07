/* Google Benchmark for C. All of the project's timing goes through here, from one thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Something to time. It has either `run` or `run_timed`, which do the work `iterations` times. */
typedef struct {
    void (*run)(void *state, size_t iterations);
    double (*run_timed)(void *state, size_t iterations); /* returns nanoseconds by its own clock */
    void (*prepare)(void *state); /* untimed, before each sample; may be NULL */
    void *state;
    size_t iterations; /* a sample is some 300 ns too long, so make it last 30 us or more */
    bool one_thread;   /* then the time for which another program had our CPU does not count */
} shim_job;

/* Takes `count` samples, one after another: ns[i] is the time of one iteration of jobs[order[i]].
 * False if Google Benchmark did not give exactly those. */
bool shim_run(const shim_job *jobs, const size_t *order, size_t count, double *ns);

/* A monotonic clock in nanoseconds, for deadlines and for `run_timed`. */
double shim_now(void);

#ifdef __cplusplus
}
#endif
