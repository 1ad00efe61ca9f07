#include "tuner/strategy/outcomes.h"

#include <float.h>

#include "support/list.h"

void outcomes_add(outcome_list *outcomes, setting_id setting, const double *times) {
    const size_t shapes = outcomes->shapes;
    size_t trial = 0;
    while (trial < outcomes->count && outcomes->settings[trial] != setting)
        trial++;
    const bool is_new = trial == outcomes->count;
    if (is_new) {
        outcomes->settings = make_room(outcomes->settings, trial, sizeof setting);
        outcomes->times = make_room(outcomes->times, trial, shapes * sizeof *times);
        outcomes->settings[outcomes->count++] = setting;
    }
    for (size_t shape = 0; shape < shapes; shape++)
        if (is_new || !isnan(times[shape]))
            outcomes->times[trial * shapes + shape] = times[shape];
}

void outcomes_release(outcome_list *outcomes) {
    free(outcomes->settings);
    free(outcomes->times);
    *outcomes = (outcome_list){0};
}

static double log_time(const outcome_list *outcomes, size_t trial, size_t shape) {
    const double time = outcomes->times[trial * outcomes->shapes + shape];
    return isnan(time) ? time : log(fmax(time, DBL_MIN));
}

/* How one shape's log times follow from another's: add `offset`, and trust that by `weight`. */
typedef struct {
    double offset, weight;
} shape_link;

static shape_link link_shapes(const outcome_list *outcomes, size_t from, size_t to) {
    double count = 0, sum = 0, squares = 0;
    for (size_t trial = 0; trial < outcomes->count; trial++) {
        const double gap = log_time(outcomes, trial, to) - log_time(outcomes, trial, from);
        if (isfinite(gap)) {
            count++;
            sum += gap;
            squares += gap * gap;
        }
    }
    if (!count)
        return (shape_link){0};
    const double doubt = 0.1; /* so that a few trials cannot make two shapes look the same */
    return (shape_link){sum / count, count / (doubt + squares - sum * sum / count)};
}

static double estimate(const outcome_list *outcomes, const shape_link *links, size_t trial) {
    double sum = 0, weight = 0;
    for (size_t shape = 0; shape < outcomes->shapes; shape++) {
        const double known = log_time(outcomes, trial, shape);
        if (isfinite(known)) {
            sum += links[shape].weight * (known + links[shape].offset);
            weight += links[shape].weight;
        }
    }
    return weight > 0 ? sum / weight : INFINITY;
}

double *outcomes_log_times(const outcome_list *outcomes, size_t shape) {
    double *logs = allocate(outcomes->count, sizeof *logs);
    shape_link *links = NULL;
    for (size_t trial = 0; trial < outcomes->count; trial++) {
        logs[trial] = log_time(outcomes, trial, shape);
        if (!isnan(logs[trial]))
            continue;
        if (!links) {
            links = allocate(outcomes->shapes, sizeof *links);
            for (size_t other = 0; other < outcomes->shapes; other++)
                links[other] = link_shapes(outcomes, other, shape);
        }
        logs[trial] = estimate(outcomes, links, trial);
    }
    free(links);
    return logs;
}
