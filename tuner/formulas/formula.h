/* A formula that is to be tuned, with all that a program gives to compile it. */
#pragma once

#include "expr/promotion.h"
#include "tuner/search/usage.h"

/* It owns its strings. */
typedef struct {
    char *text;
    elt_variable variables[ELT_EXPR_MAX_VARIABLES];
    size_t variable_count;
    elt_promotion rules;
    elt_tier tier;
    usage usage; /* all 0 unless it was recorded */
} formula;

/* Each of its variables is an array of the one dtype. It fails on a fault of syntax. */
elt_status formula_of_arrays(const char *text, elt_dtype dtype, elt_tier tier, formula *f);
void formula_release(formula *f);

elt_status formula_compile(const formula *f, elt_expr **expr);

/* The start of its text on one line, and its dtypes, for messages. Release it with free. */
char *formula_title(const formula *f);
