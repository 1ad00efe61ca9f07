/* Copies that do not behave as their originals did. The cause may be the copying, the filter, the
 * length of the run or the company, and none of those is HEAD's fault. */
#pragma once

#include "gate/programs/batch.h"

/* What a row gave in a later run, which may lack it. */
benchmark_result find_again(const timed_row *r, const result_file *results);

bool lacks_time(const double ns[SIDE_COUNT]);

/* If a row of the batch lacks a time or was far too quick, the originals run its plan. Unless they
 * explain that, the row is reported and lost. A crash or hang is explained with cli_error. */
bool consult_originals(const turns *t, const batch *b);

/* The same, but a row is lost only to an error that HEAD alone has. */
bool seek_fault_in_originals(const turns *t, const batch *b);
