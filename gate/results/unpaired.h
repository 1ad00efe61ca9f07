/* Compares two result files, as well as samples from separate runs allow. */
#pragma once

#include "gate/results/matching.h"

/* Adds the finding of one of `count` pairs, from better knowledge; or declines with false. */
typedef bool pair_judge(result_pair p, size_t count, const void *state, comparison *c);

typedef struct {
    bool same_machine; /* take that on trust */
    name_filter filter;
    pair_judge *judge; /* or NULL */
    const void *judge_state;
} unpaired_options;

void compare_results(const result_file *base, const result_file *head,
                     const unpaired_options *options, comparison *c);
