/* Arrays to run a formula on. These functions fail by isolation_fail. */
#pragma once

#include "expr/program.h"

/* The outputs and then the inputs. Like a program's, they come from malloc. */
typedef struct {
    elt_expr *expr; /* a shallow copy, in which one variant after another is put to serve */
    size_t capacity;
    char *data[ELT_MAX_OPERANDS];
    double low, high; /* of ordinary inputs */
} formula_arrays;

/* The inputs are ordinary: from the range, of a few, in which most results are finite. */
formula_arrays formula_arrays_make(const elt_expr *e, size_t capacity);
void formula_arrays_free(formula_arrays *a);

/* Gives every input ordinary values, which follow from the seed. */
void formula_arrays_fill(const formula_arrays *a, uint64_t seed);

static inline size_t operand_bytes(const elt_expr *e, int k) {
    return elt_dtype_entry(e->operands[k].dtype)->bytes;
}

/* Runs n elements from `first` on, on one thread. The variant is the only one that may serve. */
elt_status formula_arrays_run(const formula_arrays *a, const elt_formula_variant *v, size_t first,
                              size_t n);
