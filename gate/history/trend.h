/* What happened to one benchmark over a series of runs. It is pure. A change is a difference of log
 * times, as in the gate. */
#pragma once

#include <stdbool.h>

#include "gate/history/pieces.h"

enum { FEWEST_RUNS = 5 };

/* Worst first. */
typedef enum { TREND_SLOWER, TREND_SAME, TREND_FASTER, TREND_TOO_SHORT } trend_result;

typedef struct {
    size_t at; /* the first index after it */
    double change;
} step;

typedef struct {
    trend_result result; /* of the end against the start; if too short, nothing else is set */
    double start, change;
    piecewise_fit fit; /* its indices count the outliers too */
    bool *is_outlier;
    step *steps; /* those past the threshold */
    size_t step_count;
    double drift; /* the change that those steps leave unexplained, if past the threshold; or 0 */
} trend;

/* The `series_count` series of a history share one chance of a false finding. */
trend trend_find(const double *log_ns, size_t count, double threshold, size_t series_count);
void trend_free(trend *t);

const char *trend_result_name(trend_result result);
