/* Speed against size, read back from a measurements file. */
#pragma once

#include <jansson.h>

#include "tuner/search/survey.h"

typedef struct {
    double n, speed; /* elements; GB/s read and written */
} point;

typedef struct {
    size_t count;
    point points[MAX_LENGTHS]; /* by rising size */
} curve;

/* The rows of "benchmarks", as an object by label of groups, which are objects by variant. */
json_t *rows_by_label(const json_t *measurements);

/* One variant of a group, on one thread. Senseless rows are passed over. */
curve curve_of(const json_t *group, const char *variant);

/* 0 for a curve without points. */
double curve_peak(const curve *c);

/* The speed at the point nearest to `n`, or 0 if there are none. */
double curve_near(const curve *c, double n);
