#include "gate/verdict/estimate.h"

#include <math.h>
#include <stdlib.h>

#include "measure/stats.h"
#include "support/memory.h"

/* More would move a quantile by under 1%, and the cost grows with them. */
enum { MOST_FREEDOM = 1000 };

/* P(|T| < sqrt(freedom) tan(angle)), which is a finite series for whole degrees of freedom. */
static double student_coverage(double angle, size_t freedom) {
    const double cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1, sum = 0;
    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_quantile(double risk, size_t freedom) {
    freedom = freedom < MOST_FREEDOM ? freedom : MOST_FREEDOM;
    double angle = 0, step = M_PI_2;
    for (int bit = 0; bit < 44; bit++) {
        step /= 2;
        if (student_coverage(angle + step, freedom) < 1 - 2 * risk)
            angle += step;
    }
    return sqrt((double)freedom) * tan(angle);
}

static double order_statistic(const double *x, size_t count, size_t rank) {
    return stats_quantile(x, count, (double)rank / (double)(count - 1));
}

static size_t trimmed_from_each_end(size_t count) { return count / 5; }

size_t paired_freedom(size_t count) { return count - 2 * trimmed_from_each_end(count) - 1; }

estimate estimate_paired(const double *changes, size_t count) {
    if (count < 2)
        return (estimate){stats_mean(changes, count), 0, 0};
    const size_t cut = trimmed_from_each_end(count), kept = count - 2 * cut;
    const double low = order_statistic(changes, count, cut);
    const double high = order_statistic(changes, count, count - 1 - cut);
    double *clamped = allocate(count, sizeof *clamped);
    for (size_t i = 0; i < count; i++)
        clamped[i] = fmin(fmax(changes[i], low), high);
    const double sum = stats_mean(clamped, count) * (double)count - (double)cut * (low + high);
    const double deviation = stats_deviation(clamped, count);
    free(clamped);
    return (estimate){sum / (double)kept, deviation * sqrt((double)count) / (double)kept,
                      paired_freedom(count)};
}

summary trimmed_summary(const double *x, size_t count) {
    const estimate e = estimate_paired(x, count);
    return (summary){e.change, e.error * sqrt((double)(e.freedom + 1)), e.freedom + 1};
}

static double square(double x) { return x * x; }

estimate estimate_unpaired(summary base, summary head) {
    const summary a = base.count > 1 ? base : head, b = head.count > 1 ? head : base;
    const double change = log(head.mean) - log(base.mean);
    if (a.count < 2)
        return (estimate){change, 0, 0};
    const double base_variance = square(a.deviation / a.mean) / (double)base.count;
    const double head_variance = square(b.deviation / b.mean) / (double)head.count;
    const double variance = base_variance + head_variance;
    size_t freedom = a.count - 1;
    if (base.count > 1 && head.count > 1 && variance > 0)
        freedom = (size_t)(1e-9 + 1 / (square(base_variance / variance) / (double)(a.count - 1) +
                                       square(head_variance / variance) / (double)(b.count - 1)));
    return (estimate){change, sqrt(variance), freedom};
}

double robust_deviation(const double *x, size_t count) {
    const double median = stats_median(x, count), normal_per_absolute = 1.4826;
    double *distances = allocate(count, sizeof *distances);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(x[i] - median);
    const double typical = stats_median(distances, count);
    free(distances);
    return normal_per_absolute * typical;
}

double estimate_margin(estimate e, double risk) {
    return e.freedom ? student_quantile(risk, e.freedom) * e.error : INFINITY;
}

judgement estimate_judge(estimate e, double threshold, double at_least, double risk) {
    if (fabs(e.change) <= threshold)
        return JUDGED_SAME;
    if (fabs(e.change) - estimate_margin(e, risk) > at_least)
        return e.change > 0 ? JUDGED_SLOWER : JUDGED_FASTER;
    return e.change > 0 ? JUDGED_UNSURE : JUDGED_SAME;
}

bool estimate_is_vague(estimate e, double threshold) {
    return e.freedom && e.change + estimate_margin(e, SHOWN_RISK) > threshold + log(1.1);
}

/* The next run's margin is as much a matter of luck as its change, and the two add in squares. */
double estimate_visible(estimate e, double threshold, double at_least, double risk) {
    if (!e.freedom)
        return INFINITY;
    const double margin = estimate_margin(e, risk), luck = student_quantile(SHOWN_RISK, e.freedom);
    const double margin_error = margin / sqrt(2 * (double)e.freedom);
    return fmax(threshold + luck * e.error,
                at_least + margin + luck * hypot(e.error, margin_error));
}
