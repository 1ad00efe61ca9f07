/* Drives an executable that was built with Google Benchmark, 1.7 or later, through its flags. */
#pragma once

#include "gate/results/result_file.h"

typedef struct {
    const char *path;
    char *const *arguments; /* the user's, ended by NULL */
    const char *clock;      /* as for result_file_read */
    double patience;        /* the seconds after which a benchmark counts as hung */
} program;

typedef struct {
    const char *filter; /* NULL for those that the user's arguments select */
    size_t repetitions;
    int cpu; /* as for spawn */
} run_plan;

/* The filter that selects just these names. Release it with free. */
char *program_filter(const char *const *names, size_t count);

/* Runs benchmarks briefly, in a fresh process. Explains a failure with cli_error. */
bool program_run(const program *p, run_plan plan, result_file *results);

/* The nanoseconds that it takes to start and run nothing. */
double program_start_time(const program *p);
