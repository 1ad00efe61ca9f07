/* The options of the commands that measure lists of variants in child processes. */
#pragma once

#include "cli/options.h"
#include "measure/isolate.h"
#include "tuner/backends/backend.h"
#include "tuner/backends/device.h"

/* Each is 0 unless given. */
typedef struct {
    double budget, patience;
    size_t memory_mib;
} measure_options;

/* clang-format off */
#define MEASURE_OPTIONS(o) \
    DEVICE_OPTION, \
    {"budget", "SECONDS", "stop by then", parse_positive, &(o)->budget}, \
    {"memory", "MIB", "the largest arrays, all together (default: beyond the caches)", \
     parse_count, &(o)->memory_mib}, \
    {"hang-after", "SECONDS", \
     "give up on a kernel that runs this long (default: 5), or a third of --budget", \
     parse_positive, &(o)->patience}
/* clang-format on */

/* Exits if the arrays asked for cannot be had. */
backend measure_backend(const measure_options *options);

/* The deadline leaves a little of the budget for writing results. `start` is by shim_now. */
isolation_limits measure_limits(const measure_options *options, double start);
/* The same for a user's kernel, where a patience of 0 is for the testbed to choose. */
isolation_limits kernel_limits(const measure_options *options, double start);
