#include "gate/history/trend.h"

#include <math.h>
#include <stdlib.h>

#include "gate/history/outliers.h"
#include "gate/verdict/estimate.h"
#include "support/memory.h"

/* The chance of a finding in a history where nothing changed, if its noise is normal. */
#define HISTORY_RISK 0.005

static piecewise_fit fit_without_outliers(const double *x, const bool *is_outlier, size_t count,
                                          double risk) {
    double *kept = allocate(count, sizeof *kept);
    size_t *origin = allocate(count, sizeof *origin);
    const size_t kept_count = gather_tame(x, is_outlier, count, kept, origin);
    const piecewise_fit fit = fit_pieces(kept, kept_count, risk);
    for (piece *p = fit.pieces; p < fit.pieces + fit.count; p++) {
        p->first = origin[p->first];
        p->last = origin[p->last];
    }
    free(origin);
    free(kept);
    return fit;
}

/* `leverage` adds up those of the two fitted values whose difference is the change. */
static bool stands_out(const piecewise_fit *fit, double change, double leverage, double threshold,
                       double risk) {
    const estimate e = {change, fit->noise * sqrt(leverage), fit->freedom};
    return fabs(change) > threshold && fabs(change) > estimate_margin(e, risk);
}

static double steepness(const piece *p) {
    return fabs(p->end - p->start) / (double)(p->last - p->first);
}

/* Where a drift begins or ends, the break may be misplaced, and a few runs' rise looks like a step.
 */
static void find_steps(trend *t, double threshold, double risk) {
    t->steps = allocate(t->fit.count, sizeof *t->steps);
    double rest = t->change;
    for (const piece *p = t->fit.pieces + 1; p < t->fit.pieces + t->fit.count; p++) {
        const double jump = p->start - p[-1].end;
        const double sudden = fmax(0, fabs(jump) - 2 * fmax(steepness(p), steepness(p - 1)));
        if (stands_out(&t->fit, sudden, p->leverage + p[-1].leverage, threshold, risk)) {
            t->steps[t->step_count++] = (step){p->first, jump};
            rest -= jump;
        }
    }
    t->drift = fabs(rest) > threshold ? rest : 0;
}

trend trend_find(const double *log_ns, size_t count, double threshold, size_t series_count) {
    trend t = {.result = TREND_TOO_SHORT, .is_outlier = allocate(count, sizeof *t.is_outlier)};
    if (count < FEWEST_RUNS)
        return t;
    const double risk = HISTORY_RISK / (double)series_count;
    find_outliers(log_ns, count, t.is_outlier);
    t.fit = fit_without_outliers(log_ns, t.is_outlier, count, risk);
    const piece *first = t.fit.pieces, *last = first + t.fit.count - 1;
    t.start = first->start;
    t.change = last->end - first->start;
    find_steps(&t, threshold, risk / (double)count);
    if (stands_out(&t.fit, t.change, first->leverage + last->leverage, threshold, risk))
        t.result = t.change > 0 ? TREND_SLOWER : TREND_FASTER;
    else
        t.result = TREND_SAME;
    return t;
}

void trend_free(trend *t) {
    free(t->fit.pieces);
    free(t->is_outlier);
    free(t->steps);
}

const char *trend_result_name(trend_result result) {
    static const char *const names[] = {[TREND_SLOWER] = "slower",
                                        [TREND_SAME] = "same",
                                        [TREND_FASTER] = "faster",
                                        [TREND_TOO_SHORT] = "too few runs"};
    return names[result];
}
