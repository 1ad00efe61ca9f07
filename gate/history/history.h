/* Many result files, as a series of times for each benchmark on each kind of machine. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "gate/history/trend.h"
#include "gate/results/result_file.h"
#include "gate/verdict/comparison.h"

enum { MOST_RUNS = 10000 };

/* One file. */
typedef struct {
    char *path;
    double date;       /* or NaN */
    uint64_t identity; /* as from run_identity */
    size_t machine;
    size_t given; /* its index before sorting */
} history_run;

typedef struct {
    size_t run;    /* an index of the history's */
    double log_ns; /* NaN for an error */
} timing;

typedef struct {
    char *name; /* any bytes */
    size_t machine;
    timing *times; /* oldest first; judging takes the errors out */
    size_t count;
    char *error; /* the newest message, or NULL */
    double error_date;
    size_t last_run;     /* that it appears in; this and the rest are set by judging */
    bool is_failing;     /* it is in use, and ends in errors */
    size_t failing_from; /* the first run of those */
    trend trend;
} series;

typedef struct {
    history_run *runs; /* oldest first */
    size_t run_count;
    char **copies; /* the files that repeat a run, which counts once */
    size_t copy_count;
    json_t *machines; /* an array of their contexts */
    series *series;
    size_t series_count;
    json_t *places;   /* the index of each series, by a key; until they are sorted */
    double threshold; /* as a change */
} history;

typedef struct {
    const char *clock; /* as for result_file_read */
    bool same_machine; /* take that on trust */
    bool by_date;      /* rather than in the order given */
    uint64_t without;  /* the identity of a run to leave out, or 0 */
} history_options;

/* The same for all copies of a run, and never 0. Files without a date may be separate runs with
 * equal times, so those are one run only if they are one file. */
uint64_t run_identity(const result_file *file, const char *path);

/* These explain a failure with cli_error. Either way, call history_free. They pass over the
 * JSON reports of the gate, so that those may lie among the results. */
bool history_read(history *h, char *const *paths, size_t count, history_options options);
bool history_read_folder(history *h, const char *folder, history_options options);

/* The index of the kind of machine that a file's context names, or their number if it is new. */
size_t history_machine(const history *h, const json_t *context, bool same_machine);

/* Or NULL. It works until history_sort. */
const series *history_series(const history *h, size_t machine, const benchmark_result *result);

/* The file that an index of a series is from. */
const char *history_path(const history *h, const series *s, size_t index);

/* The range includes the files between two runs of the series, which lack it. */
typedef struct {
    const char *at, *earliest, *latest;
} step_files;
step_files files_of_step(const history *h, const series *s, step each);

void history_free(history *h);
