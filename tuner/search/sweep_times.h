/* The speeds in a report's plot of a sweep. The search cannot give them: it drops losers early, and
 * never times a combination that misses the bound, which shows what the bound costs. */
#pragma once

#include "tuner/space/variant_list.h"

typedef struct {
    size_t n;                  /* the elements in a call; 0 if there is no sweep */
    double ns[MAX_CANDIDATES]; /* of a call; 0 for a variant that was not timed */
} sweep_times;

/* Gives each variant that passed, and each combination that only misses, the same samples. */
void time_sweep(const variant_list *list, const backend *b, sweep_times *times);
