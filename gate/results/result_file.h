/* Reads Google Benchmark's JSON, from this project or any other. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "elemtune.h"
#include "gate/verdict/estimate.h"

enum { MAX_RESULT_FILE_BYTES = 64 << 20 };

typedef struct {
    const char *name;
    size_t twin, twins;  /* which one it is, from 0, of how many that have this name */
    summary ns;          /* with a count of 0 if it has no usable time */
    const char *skipped; /* then why */
    bool failed;         /* and whether that is an error */
    double least_ns;     /* of its repetitions; their median if the file has only statistics */
    double cpu_ns;
    double calls; /* in a repetition; 0 if that is not known */
    double swing; /* from its fastest repetition to its slowest, as a change */
} benchmark_result;

typedef struct {
    json_t *json;    /* owns the strings */
    json_t *context; /* or NULL */
    benchmark_result *results;
    size_t count; /* sorted by name, and twins in the order of their registration */
} result_file;

/* `clock` is "real_time" or "cpu_time". elt_last_error() names the file and the fault. */
elt_status result_file_read(const char *path, const char *clock, result_file *file);

/* The same from memory. `text` has a zero byte after `length`. */
elt_status result_file_parse(const char *text, size_t length, const char *clock, result_file *file);

void result_file_free(result_file *file);

/* The counterpart of a result of another file, or NULL. */
const benchmark_result *result_file_find(const result_file *file, const benchmark_result *like);

/* Adds these results, or puts them in the place of their counterparts. It copies no strings. */
void result_file_amend(result_file *file, const benchmark_result *results, size_t count);

/* The name, with " #2" and so on after the first twin. Release it with free. */
char *result_label(const benchmark_result *result);
