/* Compiles a formula's loops for the tests, without a race or a kernel store. */
#pragma once

#include "support/memory.h"
#include "tests/test.h"
#include "tuner/formulas/library.h"

/* Only the one way is compiled, as that is much quicker. */
static inline const elt_formula_variant *compiled_in_way(formula_loops *l, size_t index) {
    l->ways[0] = l->ways[index];
    l->way_count = 1;
    SCOPED char *library = NULL;
    assert_int_equal(loops_compile(l, "the formula", INFINITY), ISOLATION_DONE);
    assert_int_equal(loops_link(l, l->ways, 1, "the formula", INFINITY, &library), ISOLATION_DONE);
    return library_load(library);
}
