#include "tuner/strategy/evidence.h"

#include <stdlib.h>

#include "support/memory.h"
#include "tuner/strategy/likeness.h"

#define SLIGHT_LAG 0.03 /* which is about as good as none */

typedef struct {
    double log_time, rank;
    size_t trial;
} ranked_trial;

static int faster_first(const void *a, const void *b) {
    const ranked_trial *x = a, *y = b;
    if (x->log_time != y->log_time)
        return x->log_time < y->log_time ? -1 : 1;
    return (x->trial > y->trial) - (x->trial < y->trial);
}

/* Equal times, and so all failures, share the mean of their ranks. */
static ranked_trial *rank_trials(const outcome_list *outcomes, size_t shape) {
    const size_t count = outcomes->count;
    double *log_times = outcomes_log_times(outcomes, shape);
    ranked_trial *trials = allocate(count, sizeof *trials);
    for (size_t i = 0; i < count; i++)
        trials[i] = (ranked_trial){.log_time = log_times[i], .trial = i};
    free(log_times);
    qsort(trials, count, sizeof *trials, faster_first);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && trials[end].log_time == trials[first].log_time)
            end++;
        for (size_t i = first; i < end; i++)
            trials[i].rank = (double)(first + 1 + end) / 2;
    }
    return trials;
}

/* How far a trial is from the fastest: 0 for that, and 1 for the slowest and for failures. */
static double lag_of(const ranked_trial *t, double fastest, double slowest) {
    return t->log_time < slowest ? (t->log_time - fastest) / (slowest - fastest)
                                 : t->log_time > fastest;
}

void evidence_gather(evidence *e, const outcome_list *outcomes, size_t shape) {
    const size_t all = outcomes->count, fastest = EVIDENCE_MAX / 4;
    ranked_trial *trials = rank_trials(outcomes, shape);
    size_t slowest = all - 1;
    while (slowest > 0 && isinf(trials[slowest].log_time))
        slowest--;
    e->count = all < EVIDENCE_MAX ? all : EVIDENCE_MAX;
    for (size_t i = 0; i < e->count; i++) {
        const ranked_trial *t = &trials[i <= fastest ? i
                                                     : fastest + (i - fastest) * (all - fastest) /
                                                                     (e->count - fastest)];
        e->settings[i] = outcomes->settings[t->trial];
        e->log_times[i] = t->log_time;
        const double lag = lag_of(t, trials[0].log_time, trials[slowest].log_time);
        e->scores[i] = log(t->rank * (SLIGHT_LAG + lag)) / 2;
    }
    free(trials);
}
