/* Sets rival jobs side by side, so that drift and noise strike them alike. These fail by
 * isolation_fail. */
#pragma once

#include "measure/shim.h"
#include "support/random.h"

/* Warms the job up, and sets its iterations so that a sample lasts about `sample_ns`. */
void sampling_calibrate(shim_job *job, double sample_ns);

/* Samples each job once a round, in a fresh random order each round. The time of one iteration of
 * job j in round r goes to ns[j * rounds + r]. */
void sampling_interleave(const shim_job *jobs, size_t count, size_t rounds, random_source *random,
                         double *ns);
