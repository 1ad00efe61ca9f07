/* From times to size bands. Everything here is a pure function of its arguments. */
#pragma once

#include "measure/machine/machine.h"
#include "tuner/search/survey.h"

/* What is left of a plan's bands after each thread count has had one. */
enum { MAX_STRETCHES = ELT_MAX_BANDS - MAX_THREAD_COUNTS };

/* Neighbouring rungs that share a variant. */
typedef struct {
    size_t first, end; /* rungs; the end is exclusive */
    size_t variant;
} stretch;

typedef struct {
    size_t count;
    stretch stretches[MAX_STRETCHES];
    double cost; /* weighted regret, with a price on each band and on each ousted incumbent */
} division;

/* The division of least cost that uses only `allowed`. */
division divide(const survey *s, candidate_set allowed);

/* The best other variant of `among` over the whole stretch, or NO_CANDIDATE. */
size_t stretch_runner_up(const survey *s, const stretch *part, candidate_set among);

/* How much slower `rival` is over the stretch: 0.05 for 5%. */
double stretch_margin(const survey *s, const stretch *part, size_t rival);

/* The rung at which the stretch's variant gains most on `rival`. */
size_t stretch_witness(const survey *s, const stretch *part, size_t rival);

/* The fewest elements that a band serves. */
size_t band_from(const elt_plan *plan, size_t index);
size_t band_count(const elt_plan *plan);

/* The default's variants, each on one thread. */
elt_plan plan_keeping(const elt_plan *untuned);

/* Gives `threads` to all sizes from `from` on. A band that starts a little later is used rather
 * than split; otherwise the plan must have room for one more. */
void plan_add_threads(elt_plan *plan, size_t from, int32_t threads);
