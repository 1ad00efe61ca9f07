/* Pairs the benchmarks of two sides, and reports those that cannot be timed on both. */
#pragma once

#include "gate/results/result_file.h"
#include "gate/verdict/comparison.h"

typedef struct {
    const benchmark_result *base, *head;
} result_pair;

typedef struct {
    bool (*wanted)(const char *name, const void *state);
    const void *state;
} name_filter;

/* Returns the pairs that have a time on both sides, sorted by name. Release them with free. */
result_pair *match_results(const result_file *base, const result_file *head, name_filter filter,
                           size_t *count, comparison *c);

/* If a side is NULL or has no time, adds a finding that says so and returns true. */
bool report_untimed(result_pair p, comparison *c);

/* Adds the finding of a pair that was timed. It takes over `detail`, as comparison_add does. */
finding *report_timed(result_pair p, judgement judged, char *detail, comparison *c);
