/* Compares two builds of the library: what they offer, their accuracy and their speed. */
#pragma once

#include "gate/builds/rows.h"

typedef struct {
    build builds[2];
    selection chosen;
    double budget_seconds, ulp_slack;
} build_options;

/* Explains a failure with cli_error. */
bool compare_builds(const build_options *options, comparison *c);
