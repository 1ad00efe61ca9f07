#include "gate/history/outliers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gate/history/pieces.h"
#include "gate/verdict/estimate.h"
#include "measure/stats.h"
#include "support/memory.h"

enum { WINDOW = 5, RUNS_PER_OUTLIER = 6 };

double rough_noise(const double *x, size_t count) {
    double *differences = allocate(count, sizeof *differences);
    for (size_t i = 1; i < count; i++)
        differences[i - 1] = x[i] - x[i - 1];
    const double noise = robust_deviation(differences, count - 1) / M_SQRT2;
    free(differences);
    return fmax(noise, LEAST_NOISE);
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

/* Both must lie on one side of the level before them, and the nearer at least half as far. */
static bool do_newest_agree(const double *x, size_t count) {
    const size_t before = count - SHORTEST_END < WINDOW ? count - SHORTEST_END : WINDOW;
    const double level = stats_median(x + count - SHORTEST_END - before, before);
    const double a = x[count - 2] - level, b = x[count - 1] - level;
    return a * b > 0 && fmax(fabs(a), fabs(b)) < 2 * fmin(fabs(a), fabs(b));
}

void find_outliers(const double *x, size_t count, bool *is_outlier) {
    const double limit = WILD * rough_noise(x, count);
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
    free(origin);
    free(tame);
}
