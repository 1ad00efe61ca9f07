#include "gate/results/drift.h"

#include <math.h>
#include <stdlib.h>

#include "measure/stats.h"
#include "support/json.h"
#include "support/memory.h"

/* With fewer, the benchmarks that really changed would pass for drift. */
enum { FEWEST_IN_SUITE = 10 };

/* A neighbour on the same core can halve its speed. Steady repetitions leave room for less. */
#define MOST_DRIFT log(2)
#define MOST_STEADY_DRIFT log(1.25)

/* A swing up to this is jitter, which the interval covers. One well past it is a sign of a machine
 * with several speeds, of which a short run shows only a part; so the square of a swing counts. */
#define JITTER 0.05

/* What a machine drifts by between runs without any sign of it in one benchmark's repetitions. */
#define UNSEEN_DRIFT log(1.15)

#define FAR 3.5 /* deviations */

static double change_of(result_pair p) { return log(p.head->ns.mean) - log(p.base->ns.mean); }

static double swing_of(result_pair p) { return fmax(p.base->swing, p.head->swing); }

/* A benchmark that mostly waits anyway says nothing about the machine's load. */
static double waiting_of(result_pair p) {
    if (p.base->cpu_ns < p.base->ns.mean / 4 || !(p.head->cpu_ns > 0))
        return 0;
    return fmax(0, change_of(p) - log(p.head->cpu_ns / p.base->cpu_ns));
}

static double size_of(result_pair p) { return fabs(change_of(p)); }

static double gain_of(result_pair p) { return fmax(0, -change_of(p)); }

static double *map(double (*f)(result_pair), const result_pair *pairs, size_t count) {
    double *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = f(pairs[i]);
    return values;
}

/* What the top twentieth reach, and two at least: what one alone shows may be its own nature. */
static double nearly_largest(double (*f)(result_pair), const result_pair *pairs, size_t count) {
    if (count < 2)
        return 0;
    double *values = map(f, pairs, count);
    const double last = (double)(count - 1);
    const double value = stats_quantile(values, count, floor(0.95 * last) / last);
    free(values);
    return value;
}

/* Up to half of the benchmarks may really have changed. So begin with the half whose changes lie
 * closest together, and take in their neighbours as long as those are not far. */
static void measure_scatter(const result_pair *pairs, size_t count, drift *d) {
    double *x = map(change_of, pairs, count);
    stats_sort(x, count);
    size_t first = 0, kept = count / 2 + 1;
    for (size_t i = 1; i + kept <= count; i++)
        first = x[i + kept - 1] - x[i] < x[first + kept - 1] - x[first] ? i : first;
    for (size_t before = 0; before < kept;) {
        before = kept;
        d->shift = stats_mean(x + first, kept);
        d->scatter = stats_deviation(x + first, kept);
        d->freedom = kept - 1;
        const double reach = fmax(FAR * d->scatter, JITTER);
        for (; first && x[first - 1] > d->shift - reach; first--)
            kept++;
        while (first + kept < count && x[first + kept] < d->shift + reach)
            kept++;
    }
    free(x);
}

static bool was_overloaded(const json_t *context) {
    const double load = json_number_value(json_array_get(json_object_get(context, "load_avg"), 0));
    return load > 0 && load >= json_number_at(context, "num_cpus") - 0.5;
}

/* Among so few, every witness counts; and the calmer half shows how far the machine moved. */
static void measure_few(const result_pair *pairs, size_t count, const json_t *context, drift *d) {
    for (size_t i = 0; i < count; i++) {
        d->swing = fmax(d->swing, swing_of(pairs[i]));
        if (was_overloaded(context))
            d->waiting = fmax(d->waiting, waiting_of(pairs[i]));
    }
    double *sizes = map(size_of, pairs, count);
    stats_sort(sizes, count);
    d->unseen = fmin(UNSEEN_DRIFT / (double)count + FAR * sizes[(count - 1) / 2], UNSEEN_DRIFT);
    free(sizes);
}

drift drift_measure(const result_pair *pairs, size_t count, const json_t *context) {
    drift d = {.swing = nearly_largest(swing_of, pairs, count),
               .waiting = nearly_largest(waiting_of, pairs, count),
               .gain = nearly_largest(gain_of, pairs, count),
               .is_suite = count >= FEWEST_IN_SUITE};
    if (d.is_suite)
        measure_scatter(pairs, count, &d);
    else if (count)
        measure_few(pairs, count, context, &d);
    return d;
}

/* One repetition shows nothing of a benchmark's own swing. Speed-ups stand in for it, as noise goes
 * both ways and regressions do not; but they are no evidence against themselves. */
double drift_allowance(drift d, result_pair p) {
    const bool repeated = p.base->ns.count > 1 || p.head->ns.count > 1;
    const double gain = change_of(p) > 0 ? d.gain : 0;
    const double swing = fmax(d.swing, repeated ? swing_of(p) : 2 * gain);
    const double unsteady = fmin(swing * swing / JITTER, MOST_DRIFT);
    const double seen = fmax(d.shift, 0) + FAR * d.scatter;
    const double steady =
        repeated ? fmin(fmax(seen, d.unseen), MOST_STEADY_DRIFT) : MOST_STEADY_DRIFT;
    return fmax(unsteady, steady) + fmin(waiting_of(p), 2 * d.waiting);
}
