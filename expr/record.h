/* How a workload describes a formula: by all that a program gives to compile it. */
#pragma once

#include "expr/promotion.h"
#include "runtime/dispatch/record.h"

#define ELT_FORMULA_LIST "formulas"

/* The words for each elt_variable_kind, and for each library whose rules may hold; then NULL. */
extern const char *const elt_kind_words[], *const elt_library_words[];

/* NULL if there can be none. */
elt_tally *elt_formula_tally(const char *text, const elt_variable variables[], size_t count,
                             elt_promotion rules, elt_tier tier);
