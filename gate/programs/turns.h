/* Times benchmarks of two programs in random turns: it sorts rows into batches, and those that can
 * bear company into waves of joint rounds. */
#pragma once

#include "gate/programs/batch.h"

/* How many rows share a brief process. */
size_t brief_batch_size(const turns *t);

/* The CPUs' worth that the long runs of rows like it get between them. */
double cpus_for(const turns *t, const timed_row *r);

timed_row *row_of(const turns *t, const observation *seen, bool is_long);

/* The rest explain a failure with cli_error. */

/* Learns the row's stretch from one run of HEAD. */
bool probe(turns *t, timed_row *r, double length);

/* One round of each, joint where that can be. */
bool play_rows(turns *t, observation *seen, size_t count, bool is_long);

/* These rounds are brief. The first leaves out the rows that cannot bear company. */
bool play_sociable_rows(turns *t, observation *seen, size_t count);
bool play_row_apart(turns *t, observation *seen);
