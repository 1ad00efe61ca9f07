/* Timings in Google Benchmark's JSON format, which its compare.py and `elemtune compare` read. */
#pragma once

#include <jansson.h>

#define RESULTS_FORMAT "elemtune-results"
enum { RESULTS_VERSION = 1 };

/* This machine's "context", and no "benchmarks" yet. */
json_t *results_new(void);

/* What one call gets through. */
typedef struct {
    size_t items, bytes;
} throughput;

/* Adds a row for each sample, which is the time of a call, and if there are several their mean,
 * median and standard deviation. Returns the last row. */
json_t *results_add(json_t *results, const char *name, size_t iterations, throughput each,
                    const double *ns, size_t repetitions);
