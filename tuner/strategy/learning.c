/* It climbs the model's marginal likelihood, in the logarithms of the weights. A normal prior holds
 * those near their first values until the scores say otherwise. With a = K^-1 y, the slope along a
 * parameter is half the sum, over all entries, of (a a' / variance - K^-1) times the slope of K. */
#include "tuner/strategy/learning.h"

#include <math.h>
#include <stdlib.h>

#include "support/memory.h"
#include "tuner/strategy/model.h"

enum { STEPS = 8 };

/* The slopes along the weights, knob by knob, and last along the noise. */
static void find_slopes(score_model *model, double *slopes) {
    const likeness *l = model->likeness;
    const size_t n = model->count;
    double *inverse = model_inverse(model);
    for (size_t i = 0; i < n; i++) {
        const double *alike = model_likenesses(model, i);
        double *excess = &inverse[i * n];
        for (size_t other = 0; other <= i; other++)
            excess[other] =
                (model->pulls[i] * model->pulls[other] / model->variance - excess[other]) *
                alike[other];
        slopes[l->count * TRAITS] += excess[i] * l->noise / 2;
        for (size_t j = 0; j < l->count; j++) {
            const size_t *positions = &model->positions[j * model->capacity];
            double sums[TRAITS] = {0}, gaps[TRAITS];
            for (size_t other = 0; other < i; other++) {
                trait_gaps(&l->knobs[j], positions[i], positions[other], gaps);
#pragma GCC unroll 8
                for (size_t trait = 0; trait < TRAITS; trait++)
                    sums[trait] += excess[other] * gaps[trait];
            }
            for (size_t trait = 0; trait < TRAITS; trait++)
                slopes[j * TRAITS + trait] -= sums[trait] * l->knobs[j].weights[trait];
        }
    }
    free(inverse);
}

/* Steps follow only the sign of the slope. They grow while it stays, and shrink when it turns. */
typedef struct {
    double moved, step;
} climber;

static void climb(climber *c, double slope, double *parameter) {
    slope -= c->moved; /* the prior, whose deviation is 1 */
    c->step = !c->step ? copysign(0.4, slope) : c->step * (slope * c->step > 0 ? 1.2 : -0.5);
    c->moved += c->step;
    *parameter *= exp(c->step);
}

void likeness_learn(likeness *l, const setting_id *settings, const double *scores, size_t count) {
    const size_t weights = l->count * TRAITS;
    climber *climbers = allocate(weights + 1, sizeof *climbers);
    likeness_reset(l);
    for (int step = 0; step < STEPS; step++) {
        double *slopes = allocate(weights + 1, sizeof *slopes);
        score_model model = model_create(l, settings, scores, count, 0);
        find_slopes(&model, slopes);
        model_release(&model);
        for (size_t i = 0; i < weights; i++)
            climb(&climbers[i], slopes[i], &l->knobs[i / TRAITS].weights[i % TRAITS]);
        climb(&climbers[weights], slopes[weights], &l->noise);
        free(slopes);
    }
    free(climbers);
}
