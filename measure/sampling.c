#include "measure/sampling.h"

#include <math.h>

#include "measure/isolate.h"
#include "support/memory.h"

static void take(const shim_job *jobs, const size_t *order, size_t count, double *ns) {
    if (!shim_run(jobs, order, count, ns))
        isolation_fail("Google Benchmark dropped samples; unset any BENCHMARK_* variable");
}

/* The timer's bias makes short samples overestimate, so the count is approached from below. Each
 * step takes the quicker of two, as the first may be cold and either may be interrupted. */
void sampling_calibrate(shim_job *job, double sample_ns) {
    job->iterations = 1;
    for (size_t tried = 0; job->iterations > 4 * tried;) {
        double ns[2];
        take(job, (size_t[]){0, 0}, 2, ns);
        tried = job->iterations;
        job->iterations = (size_t)ceil(sample_ns / fmax(fmin(ns[0], ns[1]), 0.1));
    }
}

void sampling_interleave(const shim_job *jobs, size_t count, size_t rounds, random_source *random,
                         double *ns) {
    const size_t total = count * rounds;
    SCOPED size_t *order = allocate(total, sizeof *order);
    SCOPED double *taken = allocate(total, sizeof *taken);
    for (size_t i = 0; i < total; i++)
        order[i] = i % count;
    for (size_t round = 0; round < rounds; round++)
        random_shuffle(random, order + round * count, count);
    take(jobs, order, total, taken);
    for (size_t i = 0; i < total; i++)
        ns[order[i] * rounds + i / count] = taken[i];
}
