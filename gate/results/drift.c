#include "gate/results/drift.h"

#include <math.h>
#include <stdlib.h>

#include "measure/stats.h"
#include "support/memory.h"

/* With fewer, the benchmarks that really changed would pass for drift. */
enum { FEWEST_IN_SUITE = 10 };

/* A neighbour on the same core can halve its speed. Steady repetitions leave room for less. */
#define MOST_DRIFT log(2)
#define MOST_STEADY_DRIFT log(1.25)

/* A swing up to this is jitter, which the interval covers. One well past it is a sign of a machine
 * with several speeds, of which a short run shows only a part; so the square of a swing counts. */
#define JITTER 0.05

static double change_of(result_pair p) { return log(p.head->ns.mean) - log(p.base->ns.mean); }

static double swing_of(result_pair p) { return fmax(p.base->swing, p.head->swing); }

/* A benchmark that mostly waits anyway says nothing about the machine's load. */
static double waiting_of(result_pair p) {
    if (p.base->cpu_ns < p.base->ns.mean / 4 || !(p.head->cpu_ns > 0))
        return 0;
    return fmax(0, change_of(p) - log(p.head->cpu_ns / p.base->cpu_ns));
}

static double size_of(result_pair p) { return fabs(change_of(p)); }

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

drift drift_measure(const result_pair *pairs, size_t count) {
    drift d = {.swing = nearly_largest(swing_of, pairs, count),
               .waiting = nearly_largest(waiting_of, pairs, count),
               .is_suite = count >= FEWEST_IN_SUITE};
    if (d.is_suite) {
        double *changes = map(change_of, pairs, count);
        d.shift = stats_median(changes, count);
        d.scatter = robust_deviation(changes, count);
        d.extreme = nearly_largest(size_of, pairs, count);
        free(changes);
    }
    for (size_t i = 0; !d.is_suite && i < count; i++) /* among so few, every witness counts */
        d.swing = fmax(d.swing, swing_of(pairs[i]));
    return d;
}

double drift_allowance(drift d, result_pair p) {
    const bool repeated = p.base->ns.count > 1 || p.head->ns.count > 1;
    const double swing = fmax(d.swing, repeated ? swing_of(p) : 2 * d.extreme);
    const double unsteady = fmin(swing * swing / JITTER, MOST_DRIFT);
    const double steady = fmin(fmax(d.shift, 0) + 3.5 * d.scatter, MOST_STEADY_DRIFT);
    return fmax(unsteady, steady) + fmin(waiting_of(p), 2 * d.waiting);
}
