/* Compares two Google Benchmark programs, which it runs in turns. */
#pragma once

#include "gate/programs/program.h"
#include "gate/results/matching.h"

typedef struct {
    program base, head;
    name_filter filter;
    double budget_seconds;
} program_options;

/* Explains a failure with cli_error. */
bool compare_programs(const program_options *options, comparison *c);
