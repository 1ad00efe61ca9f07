/* Times rivals side by side, and spends its samples on those that could still be the fastest. */
#pragma once

#include "measure/candidate_set.h"
#include "measure/trial.h"

/* Races trials[i] for each i of `rivals`, and sets ns[i] to the time of a call. `effort` scales the
 * time that close rivals get; 1 is usual. */
void race(sampler *sample, trial *trials, candidate_set rivals, double effort, double *ns);

/* Among many noisy times some winners are only lucky. This races some of an earlier race again, and
 * puts the fresh times in place of theirs, less the machine's drift since then. */
void race_again(sampler *sample, trial *trials, candidate_set rivals, double effort, double *ns);

/* The time of `a` over that of `b`, from a race of the two. */
double duel(sampler *sample, trial a, trial b, double effort);

/* The decisions of a race. Samples with the same index were taken in the same round. */
size_t fastest_of(const double *ns, candidate_set among); /* NO_CANDIDATE if there is none */
bool race_is_lost(const double *rival, const double *leader, size_t rounds);
double race_ratio(const double *rival, const double *leader, size_t rounds);
