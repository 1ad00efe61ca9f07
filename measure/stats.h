/* Summaries of samples. All are pure, leave their input as it is, and give NaN for no samples. */
#pragma once

#include <stddef.h>

/* The exception: it sorts in place, the least first. */
void stats_sort(double *x, size_t count);

/* Interpolates between neighbours as NumPy does: 0 gives the least and 1 the greatest. */
double stats_quantile(const double *x, size_t count, double fraction);

double stats_median(const double *x, size_t count);
double stats_min(const double *x, size_t count);
double stats_mean(const double *x, size_t count);
double stats_geometric_mean(const double *x, size_t count);

/* The sample standard deviation; 0 for one sample. */
double stats_deviation(const double *x, size_t count);

/* A quantile of a[i] / b[i]. Pairs that were taken close in time cancel the machine's drift. */
double stats_ratio_quantile(const double *a, const double *b, size_t count, double fraction);
