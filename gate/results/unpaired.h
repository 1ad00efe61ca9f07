/* Compares two result files, as well as samples from separate runs allow. */
#pragma once

#include "gate/results/matching.h"

typedef struct {
    bool same_machine; /* take that on trust */
    name_filter filter;
} unpaired_options;

void compare_results(const result_file *base, const result_file *head,
                     const unpaired_options *options, comparison *c);
