/* Times the builds side by side, in fresh processes. */
#pragma once

#include "gate/builds/survey.h"
#include "gate/verdict/stages.h"

/* Sets each trial's iterations, and shortens the arrays of slow pinned variants. */
void calibrate_trials(const library libs[2], trial_list list);

/* Fills a reading for each trial by `deadline`, on shim_now's clock, if the fewest processes that
 * allow a verdict fit. Explains a failure with cli_error. */
bool time_trials(const build builds[2], trial_list list, double threshold, double deadline,
                 reading *readings);
