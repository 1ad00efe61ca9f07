/* Many result files, as a series of times for each benchmark on each kind of machine. */
#pragma once

#include <jansson.h>

#include "gate/history/trend.h"
#include "gate/verdict/comparison.h"

enum { MOST_RUNS = 10000 };

/* One file. */
typedef struct {
    const char *path;
    double date;
    size_t given; /* its index before sorting */
} history_run;

typedef struct {
    size_t run; /* an index of the history's */
    double log_ns;
} timing;

typedef struct {
    char *name; /* any bytes */
    size_t machine;
    timing *times; /* oldest first */
    size_t count;
    trend trend;
} series;

typedef struct {
    history_run *runs; /* oldest first */
    size_t run_count;
    json_t *machines; /* an array of their contexts */
    series *series;
    size_t series_count;
    double threshold; /* as a change */
} history;

typedef struct {
    const char *clock; /* as for result_file_read */
    bool same_machine; /* take that on trust */
    bool by_date;      /* rather than in the order given */
} history_options;

/* Explains a failure with cli_error. Either way, call history_free. */
bool history_read(history *h, char *const *paths, size_t count, history_options options);

/* Finds each trend, and sorts the series, worst first. */
void history_judge(history *h, double threshold);

size_t history_count(const history *h, trend_result result);
gate history_gate(const history *h);

/* The file that an index of a series is from. */
const char *history_path(const history *h, const series *s, size_t index);

void history_free(history *h);
