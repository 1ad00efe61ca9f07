/* One element of "benchmarks" in a result file, from any version of Google Benchmark. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "elemtune.h"

typedef enum { REPETITION, MEAN, MEDIAN, DEVIATION, OTHER_STATISTIC } row_kind;

typedef struct {
    const char *name;
    row_kind kind;
    const char *skipped; /* or NULL */
    bool failed;
    bool restarts;           /* it says that it is a first repetition */
    double family, instance; /* where the benchmark was registered; -1 if it does not say */
    size_t position;
    double ns, cpu_ns, repetitions, iterations;
} result_row;

/* The row's strings belong to `entries`. elt_last_error() names a fault. */
elt_status result_row_read(const json_t *entries, size_t index, const char *clock, result_row *r);
