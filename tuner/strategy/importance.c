#include "tuner/strategy/importance.h"

#include <string.h>

#include "support/random.h"
#include "tuner/strategy/evidence.h"
#include "tuner/strategy/learning.h"
#include "tuner/strategy/model.h"

enum { TURNS = 8 }; /* of each knob, from each trial */

static double squared_changes(score_model *model, const evidence *e, const knob *k) {
    random_source random = {0};
    double sum = 0;
    for (size_t i = 0; i < e->count; i++) {
        const double before = model_predict(model, e->settings[i]);
        for (int turn = 0; turn < TURNS; turn++) {
            const setting_id turned = knob_turn(k, e->settings[i], random_below(&random, k->count));
            sum += pow(model_predict(model, turned) - before, 2);
        }
    }
    return sum;
}

void knob_importance(const knob_list *knobs, const outcome_list *outcomes, size_t shape,
                     double *shares) {
    memset(shares, 0, knobs->count * sizeof *shares);
    evidence e;
    evidence_gather(&e, outcomes, shape);
    while (e.count && isinf(e.log_times[e.count - 1]))
        e.count--;
    if (!e.count || e.log_times[0] == e.log_times[e.count - 1])
        return;

    likeness l = likeness_create(knobs);
    likeness_learn(&l, e.settings, e.log_times, e.count);
    score_model model = model_create(&l, e.settings, e.log_times, e.count, 0);
    double total = 0;
    for (size_t i = 0; i < knobs->count; i++)
        total += shares[i] = squared_changes(&model, &e, &knobs->items[i]);
    for (size_t i = 0; i < knobs->count && total > 0; i++)
        shares[i] /= total;
    model_release(&model);
    likeness_release(&l);
}
