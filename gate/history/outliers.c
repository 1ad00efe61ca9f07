#include "gate/history/outliers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gate/history/pieces.h"
#include "gate/verdict/estimate.h"
#include "measure/stats.h"
#include "support/memory.h"

enum { WINDOW = 5, RUNS_PER_OUTLIER = 6 };

static double summarise_differences(double (*summarise)(const double *, size_t), const double *x,
                                    size_t count) {
    double *differences SCOPED = allocate(count, sizeof *differences);
    for (size_t i = 1; i < count; i++)
        differences[i - 1] = x[i] - x[i - 1];
    return summarise(differences, count - 1);
}

double rough_noise(const double *x, size_t count) {
    return fmax(summarise_differences(robust_deviation, x, count) / M_SQRT2, LEAST_NOISE);
}

/* How far a steady drift takes the series from one run to the next. */
static double pace_of(const double *x, size_t count) {
    return fabs(summarise_differences(stats_median, x, count));
}

/* The window cannot be centred on the runs at either end, where a drift would set them apart. */
static double typical_slope(const double *x) {
    double differences[WINDOW - 1];
    for (size_t i = 0; i < WINDOW - 1; i++)
        differences[i] = x[i + 1] - x[i];
    return fmax(0, fmax(stats_quantile(differences, WINDOW - 1, 1. / 3),
                        -stats_quantile(differences, WINDOW - 1, 2. / 3)));
}

static bool is_wild(const double *x, size_t count, size_t i, double limit) {
    const size_t centred = i < WINDOW / 2 ? 0 : i - WINDOW / 2;
    const size_t first = centred + WINDOW > count ? count - WINDOW : centred;
    const double off_centre = fabs((double)i - (double)first - (WINDOW - 1) / 2.0);
    const double slack = off_centre ? off_centre * typical_slope(x + first) : 0;
    return fabs(x[i] - stats_median(x + first, WINDOW)) > limit + slack;
}

size_t gather_tame(const double *x, const bool *is_outlier, size_t count, double *tame,
                   size_t *origin) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        tame[kept] = x[i];
        origin[kept] = i;
        kept += !is_outlier[i];
    }
    return kept;
}

static double level_before_newest(const double *x, size_t count) {
    const size_t before = count - SHORTEST_END < WINDOW ? count - SHORTEST_END : WINDOW;
    return stats_median(x + count - SHORTEST_END - before, before);
}

void cap_newest(double *x, size_t count, double noise) {
    const double pace = pace_of(x, count), limit = WILD * noise;
    const double faster = fmin(x[count - 2], x[count - 1]), jump = M_SQRT2 * limit + pace;
    if (faster - level_before_newest(x, count) <= limit + (WINDOW + 1) / 2.0 * pace ||
        fabs(x[count - 1] - x[count - 2]) <= jump)
        return;
    x[count - 2] = x[count - 1] = faster;
    for (size_t i = count - SHORTEST_END - 1; i && x[i] > faster + jump; i--)
        x[i] = faster;
}

/* Both must lie on one side of the level before them, and the nearer at least half as far. */
static bool do_newest_agree(const double *x, size_t count) {
    const double level = level_before_newest(x, count);
    const double a = x[count - 2] - level, b = x[count - 1] - level;
    return a * b > 0 && fmax(fabs(a), fabs(b)) < 2 * fmin(fabs(a), fabs(b));
}

/* 1 or -1 if the series jumps up or down from the run before, and otherwise 0. */
static int jump_to(const double *x, size_t i, double limit) {
    return (x[i] - x[i - 1] > limit) - (x[i] - x[i - 1] < -limit);
}

/* Where the stairs that begin with a jump to `first` reach a level. Each stair is too short to be
 * one, and is left by a further jump the same way. */
static size_t end_of_stairs(const double *x, size_t count, size_t first, double limit) {
    const int way = jump_to(x, first, limit);
    size_t end = first;
    for (size_t i = first + 1; way && i < count && i - end < SHORTEST_LEVEL; i++)
        end = jump_to(x, i, limit) == way ? i : end;
    return end;
}

/* No piece fits a few runs between two levels, and their misfit would pass for noise. Longer stairs
 * are left to a slope. */
static void mark_passing(const double *x, const size_t *origin, size_t count, double limit,
                         bool *is_outlier) {
    for (size_t first = 1, end; first < count; first = end + 1) {
        end = end_of_stairs(x, count, first, limit);
        if (first >= SHORTEST_LEVEL && end - first <= SHORTEST_SLOPE && end + SHORTEST_END <= count)
            for (size_t i = first; i < end; i++)
                is_outlier[origin[i]] = true;
    }
}

void find_outliers(const double *x, size_t count, double noise, bool *is_outlier) {
    const double limit = WILD * noise;
    double *tame = allocate(count, sizeof *tame);
    size_t *origin = allocate(count, sizeof *origin), found = 0;
    /* Outliers that are close together shield one of their number in the first pass. */
    for (int pass = 0; pass < 2 && (pass == 0 || found); pass++) {
        const size_t kept = gather_tame(x, is_outlier, count, tame, origin);
        for (size_t i = 0; i < kept && kept >= WINDOW; i++)
            found += is_outlier[origin[i]] = is_wild(tame, kept, i, limit);
    }
    for (size_t i = count - SHORTEST_END; i < count && do_newest_agree(x, count); i++) {
        found -= is_outlier[i];
        is_outlier[i] = false;
    }
    if (found > 1 + count / RUNS_PER_OUTLIER)
        memset(is_outlier, false, count);
    const size_t kept = gather_tame(x, is_outlier, count, tame, origin);
    mark_passing(tame, origin, kept, M_SQRT2 * limit + pace_of(x, count), is_outlier);
    free(origin);
    free(tame);
}
