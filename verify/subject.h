/* A cell under test, and its elements as numbers. */
#pragma once

#include "runtime/arrays/kernel.h"
#include "runtime/registry/signature.h"

/* The inputs of one element. For fill, in[0] is the value. */
typedef struct {
    elt_wide in[ELT_MAX_INPUTS];
} operands;

/* An op's outputs are judged one at a time. */
typedef struct {
    elt_op op;
    elt_dtype dtype, result_dtype;
    uint32_t output;
    const elt_op_def *def;
    elt_signature signature;
    const elt_dtype_def *in, *out; /* of `dtype` and `result_dtype` */
    bool built_in;                 /* the op, so the conventions of the docs apply */
    double overflowed;             /* what +inf becomes in the result's dtype */
    const void *params;
} subject;

/* With the default params, which may lie in `scratch`. */
subject subject_of(elt_op op, elt_dtype dtype, uint32_t output, elt_params_copy *scratch);

static inline int parts_of(const elt_dtype_def *dtype) {
    return dtype->kind == ELT_KIND_COMPLEX ? 2 : 1;
}

/* Arrays of operands that the op needs: fill has one too, for its values. */
static inline int operand_count(const subject *s) {
    const uint32_t inputs = s->def->inputs;
    return inputs == 0 ? 1 : inputs < ELT_MAX_INPUTS ? (int)inputs : ELT_MAX_INPUTS;
}

static inline elt_dtype operand_dtype(const subject *s, int k) {
    return s->def->inputs ? s->signature.in[k] : s->dtype;
}

static inline void *operand_at(const subject *s, void *const arrays[], int k, size_t i) {
    return (char *)arrays[k] + i * elt_dtype_info(operand_dtype(s, k))->bytes;
}

/* A kernel's inputs and params, for the operands from `first` on. */
elt_arrays arguments_from(const subject *s, void *const arrays[], size_t first);

/* The gap between the dtype's numbers at the size of x, were there no largest exponent. */
long double ulp_at(const elt_dtype_def *dtype, long double x);

/* Exact. A bool reads as its byte, and `im` of a real is 0. */
void read_elements(elt_dtype dtype, size_t n, const void *from, elt_wide *to);

/* Whether two elements have the same bits, or differ only in which NaN they hold. */
bool are_same_elements(elt_dtype dtype, const void *a, const void *b);

/* Rounds to a float dtype, or gives bools. */
void write_elements(elt_dtype dtype, size_t n, const elt_wide *from, void *to);

/* In hex floats, such as "0x1.8p+1-0x1p-3i". */
enum { NUMBER_TEXT_SIZE = 60 };
void describe_number(const elt_dtype_def *dtype, elt_wide x, char text[NUMBER_TEXT_SIZE]);
void describe_operands(const subject *s, const operands *x, char *text, size_t size);
