/* Regret: how far a plan lies behind the best variant, at sizes that the search never tries. */
#pragma once

#include "tuner/search/survey.h"

enum { MAX_AUDIT_SIZES = 32 };

typedef struct {
    size_t n;
    const elt_variant *chosen;

    /* The fastest that serves the tier, and the fastest with the chosen one's bits, which alone a
     * band could have named. Regret is 0.05 for 5% slower, and never below 0. */
    const elt_variant *best, *best_alike;
    double regret, regret_alike;
    bool is_faulty; /* over 50% behind, again and again, and also at half or twice the length */
} audit_case;

typedef struct {
    const backend *backend;
    elt_plan plan;
    size_t sizes; /* wanted; slow cells get fewer */
    uint64_t seed;

    size_t count;
    audit_case cases[MAX_AUDIT_SIZES];
} audit;

/* Takes an `audit`, as variants_examine calls it. Sizes whose chosen variant failed are left out.
 */
void audit_run(const variant_list *list, void *job);

/* One size at random from each of `wanted` equal parts of the logarithmic scale up to `top`, moved
 * off the lengths that the search tries. They rise, and there may be fewer. */
size_t audit_sizes(size_t top, size_t element_bytes, size_t wanted, uint64_t seed, size_t *sizes);

/* Whether one entry is plainly wrong: faulty on a long array, or in most cases. On a short array,
 * the best variant changes with each length. */
bool audit_finds_fault(const audit_case *cases, size_t count);

typedef struct {
    double mean;  /* geometric */
    double close; /* the share of cases within 5% */
    bool good;    /* at least half of the cases are within 10% */
} audit_score;

audit_score audit_score_of(const double *regrets, size_t count);
