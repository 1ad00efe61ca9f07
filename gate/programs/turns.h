/* Times benchmarks of two programs in random turns. These are the observers of two experiments:
 * brief runs, apart or joint, whose many rounds show a small steady slowdown; and long runs, which
 * count cost that comes in bursts. */
#pragma once

#include "gate/programs/batch.h"

/* How many rows share a brief process. */
size_t brief_batch_size(const turns *t);

/* The CPUs' worth that rows like it get between them. */
double cpus_for(const turns *t, const timed_row *r);

/* Learns the row's stretch from one run of HEAD. It explains a failure with cli_error. */
bool probe(turns *t, timed_row *r, double length);

/* The state is a `turns`. They explain a failure with cli_error. */
bool observe_briefly(void *state, observation *seen, size_t count);
bool observe_at_length(void *state, observation *seen, size_t count);
