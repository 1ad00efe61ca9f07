/* Times the builds side by side, in fresh processes. */
#pragma once

#include "gate/builds/rows.h"
#include "gate/verdict/rounds.h"

/* Sets each row's iterations, and shortens the arrays of slow pinned variants. */
void calibrate_rows(const library libs[2], row_list list);

/* Fills a reading for each row by `deadline`, on shim_now's clock, if the fewest rounds that
 * allow a verdict fit. Explains a failure with cli_error. */
bool time_rows(const build builds[2], row_list list, double threshold, double deadline,
               reading *readings);
