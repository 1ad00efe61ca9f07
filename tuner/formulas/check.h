/* Holds a formula's compiled variants to the interpreter's bits. Any NaN may stand for another. */
#pragma once

#include "expr/program.h"

/* Tries special, hard and ordinary inputs, and fails by isolation_blame. The list ends with a
 * zeroed variant. */
void check_variants(const elt_expr *e, const elt_formula_variant *variants);
