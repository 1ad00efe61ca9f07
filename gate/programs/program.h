/* Drives an executable that was built with Google Benchmark, 1.7 or later, through its flags. */
#pragma once

#include "gate/results/result_file.h"
#include "measure/spawn.h"

typedef struct {
    const char *path;
    char *const *arguments; /* the user's, ended by NULL */
    const char *clock;      /* as for result_file_read */
    double patience;        /* the seconds after which a benchmark counts as hung */
} program;

/* Short enough that most repetitions are not interrupted. */
#define BRIEF_REPETITION_NS 0.3e6

/* Google Benchmark ends a repetition after five times its least time, even if that went on waiting
 * for a CPU. This one outlasts a few of the scheduler's slices. */
#define PATIENT_REPETITION_NS 3e6

typedef struct {
    char *path, *library_path; /* of a copy to run in the program's place, or NULL */
    char *filter;              /* NULL for those that the user's arguments select */
    size_t repetitions;
    double least_ns;  /* of a repetition; 0 for brief ones */
    bool is_long;     /* otherwise the user's arguments may change both */
    bool is_patient;  /* if it is brief */
    int cpu;          /* as for spawn */
    uint64_t padding; /* random bits, which move the stack and the heap */
} run_plan;

typedef struct {
    result_file results;
    footprint took;
    bool was_barred; /* by the fence, or for want of one */
} program_outcome;

/* The filter that selects just these names. Release it with free. */
char *program_filter(const char *const *names, size_t count);

/* Runs benchmarks in a fresh process. Explains a failure with cli_error. */
bool program_run(const program *p, run_plan plan, program_outcome *ran);

/* The same for several at once, as by spawn_together. One that fails has no results, and is not
 * explained, as they may have been in each other's way. */
void program_run_together(const program *const *programs, const run_plan *plans, size_t count,
                          program_outcome *ran);

/* The nanoseconds that it takes to start and run nothing. */
double program_start_time(const program *p);
