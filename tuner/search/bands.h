/* From times to size bands. Everything here is a pure function of its arguments. */
#pragma once

#include "measure/machine/machine.h"
#include "tuner/search/survey.h"

/* What is left of a plan's bands after each thread count has had one. */
enum { MAX_DRAFT_BANDS = ELT_MAX_BANDS - MAX_THREAD_COUNTS };

/* Neighbouring lengths of a survey that share a variant. */
typedef struct {
    size_t first, end; /* indices; the end is exclusive */
    size_t variant;
} draft_band;

typedef struct {
    size_t count;
    draft_band bands[MAX_DRAFT_BANDS];
    double cost; /* weighted regret, with a price on each band and on each ousted incumbent */
} draft_plan;

/* The draft of least cost that uses only `allowed`. */
draft_plan cheapest_draft(const survey *s, candidate_set allowed);

/* The best other variant of `among` over the whole band, or NO_CANDIDATE. */
size_t draft_runner_up(const survey *s, const draft_band *part, candidate_set among);

/* How much slower `rival` is over the lengths of the band that it ran on: 0.05 for 5%. */
double draft_margin(const survey *s, const draft_band *part, size_t rival);

/* The index of the length at which the band's variant gains most on `rival`. */
size_t draft_best_length(const survey *s, const draft_band *part, size_t rival);

/* The fewest elements that a band serves. */
size_t band_from(const elt_plan *plan, size_t index);
size_t band_count(const elt_plan *plan);

/* The default's variants, each on one thread. */
elt_plan plan_keeping(const elt_plan *untuned);

/* Gives `threads` to all sizes from `from` on. A band that starts a little later is used rather
 * than split; otherwise the plan must have room for one more. */
void plan_add_threads(elt_plan *plan, size_t from, int32_t threads);
