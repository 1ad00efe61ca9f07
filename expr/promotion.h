/* Which dtype an op works in, given the dtypes of its inputs. Formulas and Python's single ops
 * share this rule; the generic C call has a simpler one, as it knows no numbers. */
#pragma once

#include <stdbool.h>

#include "elemtune/expr.h"
#include "elemtune/plugin.h"

/* Whose rules hold. C's are NumPy 2's, but no integer becomes a float narrower than f32. */
typedef struct {
    enum { ELT_AS_IN_C, ELT_AS_IN_NUMPY, ELT_AS_IN_PYTORCH } library;
    elt_dtype default_float; /* of a number beside no float array: f64, or PyTorch's default */
} elt_promotion;

/* A number's dtype is bool, i64, f64 or c128. */
typedef struct {
    elt_dtype dtype;
    elt_variable_kind kind;
} elt_type;

/* Whether the first gives way to a float of the second kind, as a number does to an array. */
bool elt_is_weaker(elt_promotion rules, elt_variable_kind a, elt_variable_kind b);

/* The dtype of all inputs but conditions, once they are converted. It is no float where the library
 * would do integer arithmetic. */
elt_dtype elt_common_dtype(elt_promotion rules, elt_op op, const elt_type *in);

/* Fails if the op has no kernel in that dtype, or is given a condition that is none. */
elt_status elt_check_types(elt_op op, const elt_type *in, elt_dtype common);

/* How to make a single call under these rules. */
typedef struct {
    elt_dtype work;
    elt_dtype results[ELT_MAX_OUTPUTS];

    /* Whether the generic call works in `work` by itself, given the numbers in that dtype. If not,
     * the arrays must be converted first. */
    bool takes_arrays;
    /* Whether each output holds what the kernel gives. If not, that must be rounded afterwards. */
    bool fills_outputs;
} elt_call_plan;

/* `out` has the dtypes that the caller chose, or ELT_DTYPE_NONE. */
elt_status elt_plan_call(elt_promotion rules, elt_op op, const elt_type *in, const elt_dtype *out,
                         elt_call_plan *plan);

/* elt_expr_compile, which follows C's rules, under any. */
elt_status elt_expr_compile_as(elt_promotion rules, const char *text,
                               const elt_variable variables[], size_t variable_count, elt_tier tier,
                               elt_expr **expr);
