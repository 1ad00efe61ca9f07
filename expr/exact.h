/* The ops of a formula that have no kernel: those on real numbers, which are worked out as Python
 * does, and those on arrays of i64, which wrap round as in NumPy and PyTorch. */
#pragma once

#include "expr/whole.h"
#include "runtime/registry/registry.h"

/* What an op on whole numbers gives, which is a float after a negative exponent. It has no dtype in
 * the registry, so ELT_DTYPE_NONE stands for it. */
typedef struct {
    elt_whole whole;
    bool is_float;
    double real;
} elt_number;

#define ELT_NUMBER ELT_DTYPE_NONE

typedef struct {
    bool refuses_as_python; /* what Python raises at or makes complex; else it is infinite or NaN */
    bool is_reproducible;   /* so that a power is our kernel's, not libm's */
} elt_number_rules;

bool elt_works_out(elt_op op);

/* Each input is an elt_number, a bool, an integer or an f64. The result is an elt_number, or a
 * bool, i64 or f64. The op may also be a cast to those. */
elt_status elt_work_out(elt_number_rules rules, elt_op op, const elt_dtype *dtypes,
                        const void *const *in, elt_dtype result_dtype, void *result);

bool elt_has_integer_loop(elt_op op);

/* The inputs are of i64, but for a condition. The result is of i64 or bool. */
void elt_run_integer_loop(elt_op op, size_t n, const void *const *in, elt_dtype result_dtype,
                          void *result);
