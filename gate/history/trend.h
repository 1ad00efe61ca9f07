/* What happened to each benchmark over a series of runs. It is pure. A change is a difference of
 * log times, as in the gate. */
#pragma once

#include <stdbool.h>

#include "gate/history/pieces.h"

enum { FEWEST_RUNS = 5 };

/* Worst first. Only a whole history knows of errors, and of what is gone. */
typedef enum {
    TREND_ERROR,
    TREND_SLOWER,
    TREND_UNSURE,
    TREND_SAME,
    TREND_FASTER,
    TREND_TOO_SHORT,
    TREND_SKIPPED,
    TREND_GONE
} trend_result;

typedef struct {
    size_t at;               /* the first index after it, most likely */
    size_t earliest, latest; /* and the others that this could be */
    double change;
} step;

typedef struct {
    double
        *log_ns; /* oldest first; trends_find needs only this and `count`, and may cap the newest */
    size_t count;
    bool *is_outlier;
    piecewise_fit fit; /* its indices count the outliers too; without pieces, the rest is not set */
    double *residuals; /* of the outliers too */
    trend_result result;
    double start, end;
    double best; /* if it ends slower, the best level that it has held; otherwise `end` */
    step *steps; /* those past the threshold */
    size_t step_count;
    double drift; /* what they leave unexplained of the change since the best level, or the start */
} trend;

/* The series share one chance of a false finding, and each shows how wild the others can be. */
void trends_find(trend *trends, size_t count, double threshold);
void trend_free(trend *t);

/* The level that its change is told from: the best if it ends slower than that, or the first. */
double trend_origin(const trend *t);

/* The fit at a run. */
double trend_level(const trend *t, size_t index);

const char *trend_result_name(trend_result result);
