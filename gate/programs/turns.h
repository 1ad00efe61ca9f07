/* Times benchmarks of two programs in random turns, with BASE once more as the control. */
#pragma once

#include "gate/programs/program.h"
#include "gate/results/matching.h"
#include "gate/verdict/stages.h"

/* Fills a reading for each pair by `deadline`, on shim_now's clock, if the fewest processes that
 * allow a verdict fit. A benchmark that stops giving a time gets a finding in `c` instead, and a
 * reading with no processes. Explains a failure with cli_error. */
bool time_in_turns(const program *base, const program *head, const result_pair *pairs, size_t count,
                   double deadline, reading *readings, comparison *c);
