/* The formulas that a comparison of builds times, so that it sees the expression machine too. */
#pragma once

#include "gate/builds/rows.h"

/* Adds those that both builds take. */
void add_formula_rows(const library libs[2], const selection *chosen, row_list *list);

/* A row's formula, compiled by one build and bound to arrays. */
typedef struct {
    const library *lib;
    elt_expr *expr;
    elt_input inputs[2];
    elt_output output;
    size_t input_count, n;
} bound_formula;

/* Exits if it cannot be run. */
bound_formula formula_bind(const build_row *row, const library *lib, const elt_arrays *x);
elt_status formula_run(const bound_formula *f);
void formula_free(bound_formula *f);
