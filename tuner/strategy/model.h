/* A Gaussian process: from the scores of some settings, a normal distribution for that of any
 * other. With K the likenesses of the known settings plus the noise, y their scores less the mean,
 * and k the likenesses of another setting to them, its mean is k' K^-1 y and its variance 1 - k'
 * K^-1 k, both in the scores' own scale. K is kept as its Cholesky factor. */
#pragma once

#include "tuner/strategy/likeness.h"

typedef struct {
    const likeness *likeness;
    size_t count, scored, capacity; /* the settings after the first `scored` have no score yet */
    size_t *positions;              /* of setting i's value of knob j, at j * capacity + i */
    double *factor;                 /* lower triangular, with rows `capacity` apart */
    double *pulls;                  /* K^-1 y */
    double mean, variance;          /* of the score of a setting that is like no known one */
    double ***by_value;             /* [knob][position][i]: that knob's part of k, once needed */
    double *row;                    /* k, for the setting that was last predicted */
} score_model;

/* Leaves room to expect `extra` more settings. */
score_model model_create(const likeness *l, const setting_id *settings, const double *scores,
                         size_t count, size_t extra);
void model_release(score_model *model);

/* Takes it that a setting will score as predicted. That moves no mean, but the variances shrink. */
void model_expect(score_model *model, setting_id setting);

double model_predict(score_model *model, setting_id setting);

/* By how much a setting is expected to score below `best`, counting a higher score as no gain.
 * Gives 0 as soon as that is sure to be no more than `rival`. */
double model_improvement(score_model *model, setting_id setting, double best, double rival);

/* K^-1, with rows `count` apart. Release it with free. */
double *model_inverse(const score_model *model);

/* The likenesses of known setting i to all of them, without the noise. */
const double *model_likenesses(score_model *model, size_t i);
