/* Races the ways to run a formula at rising lengths, and gives each band of lengths its winner. */
#pragma once

#include "tuner/formulas/library.h"
#include "tuner/search/bands.h"
#include "tuner/search/usage.h"

typedef struct {
    const formula_loops *loops;
    const usage *usage;
    size_t largest_bytes; /* of all arrays together */
    double effort;        /* as in a race */

    way bands[MAX_LENGTHS];
    size_t band_count;

    /* From fresh samples: the geometric mean of the gain over all lengths, and the time of the
     * usage's runs. */
    double gain, interpreted_ns, tuned_ns;
} formula_search;

/* There is a variant for each of the loops' ways. It fails by isolation_fail. */
void search_formula(formula_search *s, const elt_formula_variant *variants);

/* Roughly the time that the interpreter takes for the runs of a usage. */
double interpreted_ns(const elt_expr *e, const usage *u);
