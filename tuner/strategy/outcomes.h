/* What the trials of a search found, in the order in which they were made. */
#pragma once

#include <math.h>

#include "tuner/space/knobs.h"

/* In place of a time, which is positive, and in any one unit. */
#define OUTCOME_FAILED INFINITY
#define OUTCOME_UNTIMED NAN

/* Starts as {.shapes = N}. */
typedef struct {
    size_t shapes, count;
    setting_id *settings;
    double *times; /* that of trial i on shape s is at i * shapes + s */
} outcome_list;

/* Copies a time for each shape. A setting that is there already gets the times that are new. */
void outcomes_add(outcome_list *outcomes, setting_id setting, const double *times);
void outcomes_release(outcome_list *outcomes);

/* The logarithm of each trial's time on a shape, to release with free. Where the shape was not
 * timed it is estimated from those that were. It is infinite for a trial that failed or that says
 * nothing of this shape. */
double *outcomes_log_times(const outcome_list *outcomes, size_t shape);
