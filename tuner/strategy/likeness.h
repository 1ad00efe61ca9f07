/* How alike the times of two settings are expected to be: the covariance of the model.
 *
 * Each knob's values have a few traits, such as where they lie in the knob's range. The distance
 * between two settings is the weighted sum of how far their traits differ, and their likeness is
 * exp(-distance). That is a product over the knobs, so it allows for effects of single knobs and
 * for their interactions alike. */
#pragma once

#include "tuner/space/knobs.h"

enum { TRAIT_IDENTITY, TRAIT_PLACE, TRAIT_POWER_OF_TWO, TRAIT_ALIGNMENT, TRAITS };

typedef struct {
    double place;     /* from 0 for the least to 1 for the greatest; 0 for words */
    double alignment; /* how often 2 divides it, scaled to end at 1 */
    bool is_power_of_two;
} value_traits;

typedef struct {
    const knob *knob;
    value_traits *values;
    double weights[TRAITS];
    double handicap; /* of each value that is no power of two */
} knob_likeness;

typedef struct {
    knob_likeness *knobs; /* those that have more than one value */
    size_t count;
    double noise; /* the variance that no likeness explains, where that of the rest is 1 */
} likeness;

/* With the weights that are assumed before any trial. */
likeness likeness_create(const knob_list *knobs);
void likeness_reset(likeness *l);
void likeness_release(likeness *l);

/* By how much a setting is expected to score worse than others, before any trial. Sizes that are
 * powers of two tend to suit hardware, and the fewer a knob has, the more they stand out. */
double setting_handicap(const likeness *l, setting_id setting);

/* How far the values at two positions differ in each trait, from 0 to 1. */
static inline void trait_gaps(const knob_likeness *k, size_t a, size_t b, double gaps[TRAITS]) {
    const value_traits *x = &k->values[a], *y = &k->values[b];
    gaps[TRAIT_IDENTITY] = a != b;
    gaps[TRAIT_PLACE] = __builtin_fabs(x->place - y->place);
    gaps[TRAIT_POWER_OF_TWO] = x->is_power_of_two != y->is_power_of_two;
    gaps[TRAIT_ALIGNMENT] = __builtin_fabs(x->alignment - y->alignment);
}

static inline double knob_distance(const knob_likeness *k, size_t a, size_t b) {
    double gaps[TRAITS], distance = 0;
    trait_gaps(k, a, b, gaps);
    for (size_t trait = 0; trait < TRAITS; trait++)
        distance += k->weights[trait] * gaps[trait];
    return distance;
}
