/* Times rivals side by side, and spends its samples on those that could still be the fastest. */
#pragma once

#include "tuner/measure/field.h"

/* Gives the time of a call of each trial, for at most MAX_VARIANTS of them. `effort` scales the
 * time that close rivals get; 1 is usual. */
void race(const rig *r, trial *trials, size_t count, double effort, double *ns);

/* The decisions of a race. Samples with the same index were taken in the same round. */
bool race_is_lost(const double *rival, const double *leader, size_t rounds);
double race_ratio(const double *rival, const double *leader, size_t rounds);
