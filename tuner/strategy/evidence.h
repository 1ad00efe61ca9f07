/* The trials that a model of one shape is made from. A model's cost grows with the cube of their
 * number, so a long search gives it the fastest ones and an even sample of the others. */
#pragma once

#include "tuner/strategy/outcomes.h"

enum { EVIDENCE_MAX = 256 };

/* The fastest comes first. A score is the logarithm of the geometric mean of a trial's rank and its
 * lag behind the fastest. Ranks do not mind outliers; but alone they would make a cliff of a
 * plateau on which many trials have fallen, and keep the search there. */
typedef struct {
    size_t count;
    setting_id settings[EVIDENCE_MAX];
    double log_times[EVIDENCE_MAX]; /* infinite for a failure */
    double scores[EVIDENCE_MAX];
} evidence;

void evidence_gather(evidence *e, const outcome_list *outcomes, size_t shape);
