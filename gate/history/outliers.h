/* Tells lone wild runs from the rest of a series of log times. All is pure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Timers and rounding make it pointless to believe in less noise than this. */
#define LEAST_NOISE 1e-3

#define WILD 4.5 /* deviations */

/* From the differences between neighbours, which steps, drift and outliers hardly move. */
double rough_noise(const double *x, size_t count);

/* If the newest two are both wildly slow but differ, they show a step at least as large as the
 * smaller. So both get its time, and so do slower runs just before them. */
void cap_newest(double *x, size_t count, double noise);

/* Marks those far from the median of the five around them, so one or two in a row, but no step.
 * The newest two stay unmarked if they agree, as they may be a new level. If there are many, they
 * are the series' noise, and none is marked. It also marks the few runs that a step may take from
 * one level to the next. `is_outlier` starts all false. */
void find_outliers(const double *x, size_t count, double noise, bool *is_outlier);

/* Copies the others to `tame`, and their indices to `origin`. Returns their number. */
size_t gather_tame(const double *x, const bool *is_outlier, size_t count, double *tame,
                   size_t *origin);
