#include "measure/sampling.h"

#include <math.h>
#include <stdlib.h>

#include "support/memory.h"

/* The quicker of two samples, as the first may be cold and either may be interrupted. */
static bool time_warm(const shim_job *job, double *ns) {
    const size_t twice[] = {0, 0};
    double both[2];
    if (!shim_run(job, twice, 2, both))
        return false;
    *ns = fmin(both[0], both[1]);
    return true;
}

/* The timer's bias makes short samples overestimate, so the count is approached from below. */
static bool calibrate(shim_job *job, double sample_ns) {
    for (job->iterations = 1;;) {
        double ns;
        if (!time_warm(job, &ns))
            return false;
        const size_t tried = job->iterations;
        job->iterations = (size_t)ceil(sample_ns / fmax(ns, 0.1));
        if (job->iterations <= 4 * tried)
            return true;
    }
}

bool sampling_calibrate(shim_job *jobs, size_t count, double sample_ns) {
    for (size_t j = 0; j < count; j++)
        if (!calibrate(&jobs[j], sample_ns))
            return false;
    return true;
}

bool sampling_interleave(const shim_job *jobs, size_t count, size_t rounds, random_source *random,
                         double *ns) {
    const size_t total = count * rounds;
    size_t *order = allocate(total, sizeof *order);
    double *taken = allocate(total, sizeof *taken);
    for (size_t i = 0; i < total; i++)
        order[i] = i % count;
    for (size_t round = 0; round < rounds; round++)
        random_shuffle(random, order + round * count, count);
    const bool complete = shim_run(jobs, order, total, taken);
    for (size_t i = 0; i < total; i++)
        ns[order[i] * rounds + i / count] = taken[i];
    free(order);
    free(taken);
    return complete;
}
