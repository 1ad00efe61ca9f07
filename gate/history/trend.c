#include "gate/history/trend.h"

#include <math.h>
#include <stdlib.h>

#include "gate/history/outliers.h"
#include "gate/history/steps.h"
#include "gate/history/streaks.h"
#include "gate/verdict/estimate.h"
#include "measure/stats.h"
#include "support/list.h"
#include "support/memory.h"

/* The chance of a finding in a history where nothing changed. */
#define HISTORY_RISK 0.005

/* With more noise than this, even a doubling can hide among the newest runs. */
#define MOST_NOISE log(1.3)

/* A series of this many runs may show only half of its noise. */
#define LUCKY_RUNS 20.0

enum { MOST_REFITS = 3 };

/* The bounds may come in either order. */
static double clamp(double x, double a, double b) { return fmin(fmax(x, fmin(a, b)), fmax(a, b)); }

/* An outlier between two pieces strays only as far as it lies outside the step between them. */
static void find_residuals(trend *t) {
    const piece *p = t->fit.pieces, *last = p + t->fit.count - 1;
    for (size_t i = 0; i < t->count; i++) {
        p += p < last && i == p[1].first;
        t->residuals[i] = t->log_ns[i] - piece_value(p, i);
        if (i > p->last && p < last)
            t->residuals[i] = t->log_ns[i] - clamp(t->log_ns[i], p->end, p[1].start);
    }
}

static void fit_without_outliers(trend *t, double risk, double persistence) {
    double *kept = allocate(t->count, sizeof *kept);
    size_t *origin = allocate(t->count, sizeof *origin);
    free(t->fit.pieces);
    const size_t count = gather_tame(t->log_ns, t->is_outlier, t->count, kept, origin);
    t->fit = fit_pieces(kept, count, risk, persistence);
    FOR_EACH (piece, p, t->fit.pieces, t->fit.count) {
        p->first = origin[p->first];
        p->last = origin[p->last];
    }
    find_residuals(t);
    free(origin);
    free(kept);
}

/* Whether the end lies past both the threshold and the noise from a level of the piece `from`. */
static bool stands_out(const trend *t, const piece *from, double change, double threshold,
                       double risk) {
    const piece *last = t->fit.pieces + t->fit.count - 1;
    const double variance = t->fit.persistence * (from->leverage + last->leverage);
    const estimate e = {change, t->fit.noise * sqrt(variance), t->fit.freedom};
    return change > threshold && change > estimate_margin(e, risk);
}

/* Returns the index from which the change counts: that of the best level, or 0. */
static size_t judge(trend *t, double threshold, double risk) {
    const piece *first = t->fit.pieces, *last = first + t->fit.count - 1;
    size_t since = 0;
    /* A line through times that curve can end at a time that no run had. */
    const double least = stats_min(t->log_ns, t->count),
                 most = stats_quantile(t->log_ns, t->count, 1);
    t->start = clamp(first->start, least, most);
    t->best = t->end = clamp(last->end, least, most);
    for (const piece *p = first; p <= last; p++) {
        const double level = clamp(fmin(p->start, p->end), least, most);
        if (level < t->best &&
            stands_out(t, p, t->end - level, threshold, risk / (double)t->fit.count)) {
            t->best = level;
            since = p->start <= p->end ? p->first : p->last;
        }
    }
    if (t->best < t->end)
        t->result = TREND_SLOWER;
    else if (t->fit.noise > MOST_NOISE)
        t->result = TREND_UNSURE;
    else if (stands_out(t, first, t->start - t->end, threshold, risk))
        t->result = TREND_FASTER;
    else
        t->result = TREND_SAME;
    return since;
}

static void find_drift(trend *t, size_t since, double threshold) {
    double rest = t->end - trend_origin(t);
    FOR_EACH (const step, s, t->steps, t->step_count)
        rest -= s->latest > since && s->at != since ? s->change : 0;
    t->drift = fabs(rest) > threshold ? rest : 0;
}

/* A break that follows lingering noise hides that it lingers, but the other series still show it.
 */
static double usual_persistence(const trend *trends, size_t count) {
    double *values = allocate(count, sizeof *values);
    size_t known = 0;
    FOR_EACH (const trend, t, trends, count)
        if (t->fit.count)
            values[known++] = t->fit.persistence;
    const double usual = stats_median(values, known);
    free(values);
    return usual;
}

static double usual_noise(const trend *trends, size_t count) {
    double *values SCOPED = allocate(count, sizeof *values);
    size_t known = 0;
    FOR_EACH (const trend, t, trends, count)
        if (t->count >= FEWEST_RUNS)
            values[known++] = rough_noise(t->log_ns, t->count);
    return stats_median(values, known);
}

/* A short series can look calm by luck. Its ordinary runs would then go as outliers, and leave a
 * false step. So it is taken to be as noisy as the others, as far as luck could explain. */
static double likely_noise(const trend *t, double usual) {
    const double own = rough_noise(t->log_ns, t->count);
    return clamp(usual, own, own * (1 + LUCKY_RUNS / (double)t->count));
}

void trends_find(trend *trends, size_t count, double threshold) {
    const double risk = HISTORY_RISK / (double)count, usual = usual_noise(trends, count);
    FOR_EACH (trend, t, trends, count) {
        t->result = TREND_TOO_SHORT;
        t->is_outlier = allocate(t->count, sizeof *t->is_outlier);
        if (t->count < FEWEST_RUNS)
            continue;
        t->residuals = allocate(t->count, sizeof *t->residuals);
        const double noise = likely_noise(t, usual);
        cap_newest(t->log_ns, t->count, noise);
        find_outliers(t->log_ns, t->count, noise, t->is_outlier);
        fit_without_outliers(t, risk, 1);
    }
    const double persistence = usual_persistence(trends, count);
    FOR_EACH (trend, t, trends, count) {
        if (!t->fit.count)
            continue;
        if (t->fit.count > 1 || piece_slope(t->fit.pieces) != 0)
            fit_without_outliers(t, risk, persistence);
        for (int i = 0; i < MOST_REFITS && mark_streaks(t, trends, count, risk); i++)
            fit_without_outliers(t, risk, persistence);
        find_steps(t, threshold);
        find_drift(t, judge(t, threshold, risk), threshold);
    }
}

double trend_origin(const trend *t) { return t->best < t->end ? t->best : t->start; }

double trend_level(const trend *t, size_t index) { return t->log_ns[index] - t->residuals[index]; }

void trend_free(trend *t) {
    free(t->log_ns);
    free(t->is_outlier);
    free(t->fit.pieces);
    free(t->residuals);
    free(t->steps);
}

const char *trend_result_name(trend_result result) {
    static const char *const names[] = {
        [TREND_ERROR] = "error",   [TREND_SLOWER] = "slower",          [TREND_SAME] = "same",
        [TREND_FASTER] = "faster", [TREND_TOO_SHORT] = "too few runs", [TREND_SKIPPED] = "skipped",
        [TREND_GONE] = "gone",     [TREND_UNSURE] = "unsure"};
    return names[result];
}
