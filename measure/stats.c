#include "measure/stats.h"

#include <math.h>
#include <stdlib.h>

#include "support/memory.h"

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void stats_sort(double *x, size_t count) { qsort(x, count, sizeof *x, ascending); }

/* Sorts and frees `x`. */
static double consume_quantile(double *x, size_t count, double fraction) {
    double result = NAN;
    if (count > 0) {
        stats_sort(x, count);
        const double position = fraction * (double)(count - 1);
        const size_t below = (size_t)position;
        const double weight = position - (double)below;
        result = weight > 0 ? x[below] + weight * (x[below + 1] - x[below]) : x[below];
    }
    free(x);
    return result;
}

double stats_quantile(const double *x, size_t count, double fraction) {
    double *copy = allocate(count, sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = x[i];
    return consume_quantile(copy, count, fraction);
}

double stats_ratio_quantile(const double *a, const double *b, size_t count, double fraction) {
    double *ratios = allocate(count, sizeof *ratios);
    for (size_t i = 0; i < count; i++)
        ratios[i] = a[i] / b[i];
    return consume_quantile(ratios, count, fraction);
}

double stats_median(const double *x, size_t count) { return stats_quantile(x, count, 0.5); }

double stats_min(const double *x, size_t count) { return stats_quantile(x, count, 0); }

double stats_mean(const double *x, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += x[i];
    return count ? sum / (double)count : NAN;
}

double stats_geometric_mean(const double *x, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log(x[i]);
    return count ? exp(sum / (double)count) : NAN;
}

double stats_deviation(const double *x, size_t count) {
    if (count < 2)
        return count ? 0 : NAN;
    const double mean = stats_mean(x, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (x[i] - mean) * (x[i] - mean);
    return sqrt(squares / (double)(count - 1));
}
