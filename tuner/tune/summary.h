/* What a tuning run tells its user: a line for each entry, and at the end what was gained. */
#pragma once

#include "tuner/search/search.h"

/* Of ratios. */
typedef struct {
    size_t count;
    double log_sum, best;
    entry_key best_at;
} tally;

typedef struct {
    size_t tuned, kept_default, with_threads, checked, left_out;
    tally over_default, over_libm;
    double workload_untuned_ns, workload_tuned_ns;
} summary;

/* Counts an entry, and shows its plan on stderr. `s` is NULL if the search came to nothing. */
void summary_add(summary *sum, const variant_list *list, const search *s, size_t index,
                 size_t total);

void summary_print_gain(const summary *sum);
void summary_print_details(const summary *sum);
