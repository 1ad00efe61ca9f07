/* Finds the plan for one entry: measure, decide, confirm. */
#pragma once

#include "tuner/search/bands.h"
#include "tuner/search/usage.h"

enum { MAX_THREAD_TIMINGS = 128 };

typedef struct {
    trial trial; /* its problem is gone */
    size_t n;
    double ns;
} timing;

typedef struct {
    /* What is asked. */
    const backend *backend;
    double effort;      /* 1 is usual */
    const usage *usage; /* or NULL, if all sizes matter alike */
    elt_plan untuned;   /* the built-in default */
    elt_plan incumbent; /* what serves now */

    /* What was found. */
    elt_plan plan;
    survey survey;
    double over_libm; /* how many times faster the plan is in cache, or 0 if libm lacks the op */
    size_t thread_timing_count;
    timing thread_timings[MAX_THREAD_TIMINGS];
} search;

/* Takes a `search`, as variants_examine calls it. At least one variant must have passed. */
void search_run(const variant_list *list, void *job);

/* Adds threads to a plan whose variants are settled. */
void search_threads(const variant_list *list, search *s);

/* The one-thread time of a call under `plan`; infinite if its variant there failed. */
double search_plan_ns(const search *s, const variant_list *list, const elt_plan *plan, double n);

/* The same, summed over the calls of the search's usage. */
double search_usage_ns(const search *s, const variant_list *list, const elt_plan *plan);

/* How many times faster the found plan is, as a geometric mean over all sizes and at the best. */
typedef struct {
    double mean, best;
} speedup;

speedup search_speedup(const search *s, const variant_list *list, const elt_plan *baseline);
