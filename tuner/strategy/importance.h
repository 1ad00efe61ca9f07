/* Which knobs mattered, for the report. */
#pragma once

#include "tuner/strategy/outcomes.h"

/* Gives each knob its share of the differences in time on a shape: how much the logarithm of the
 * time changes, in the mean square, when that knob alone is turned. The changes are those of a
 * model of the trials that did not fail. The shares add up to 1, or are all 0 if no times differ.
 */
void knob_importance(const knob_list *knobs, const outcome_list *outcomes, size_t shape,
                     double *shares);
