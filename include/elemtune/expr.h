/* Whole formulas in one pass over the arrays, such as "exp(-0.5 * ((x - mu) / sigma)**2)".
 *
 * The results have the bits of the same ops called one after another. A compiled expression never
 * changes, and may be run from many threads at once. It runs on the CPU. */
#ifndef ELEMTUNE_EXPR_H
#define ELEMTUNE_EXPR_H

#include "elemtune.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct elt_expr elt_expr;

/* Later releases may raise these. */
enum {
    ELT_EXPR_MAX_BYTES = 65536, /* of the text */
    ELT_EXPR_MAX_TERMS = 2048,  /* ops, numbers and different variables in it */
    ELT_EXPR_MAX_NESTING = 100,
    ELT_EXPR_MAX_VARIABLES = 64,  /* with each reduction counted as one */
    ELT_EXPR_MAX_DIMENSIONS = 64, /* of a reduction's input */
    ELT_EXPR_MAX_OUTPUTS = 16
};

typedef enum elt_variable_kind {
    ELT_VARIABLE_ARRAY = 0,
    ELT_VARIABLE_SCALAR = 1, /* one element; what depends on scalars alone is computed once */
    ELT_VARIABLE_NUMBER = 2  /* a scalar that, like a number in the text, is worked on exactly or in
                                f64, and then takes the dtype of the arrays that it meets */
} elt_variable_kind;

/* This struct never grows. */
typedef struct elt_variable {
    const char *name;
    elt_dtype dtype;
    elt_variable_kind kind;
} elt_variable;

/* The text is UTF-8. Nothing that is passed here need outlive the call. A fault in the text is
 * reported with its place. On any failure *expr becomes NULL. */
ELT_API elt_status elt_expr_compile(const char *text, const elt_variable variables[],
                                    size_t variable_count, elt_tier tier, elt_expr **expr);

/* The dtypes of the results, from index 0 until ELT_ERROR_UNKNOWN. */
ELT_API elt_status elt_expr_result_dtype(const elt_expr *expr, size_t index, elt_dtype *dtype);

/* Computes n elements. There is an input for each variable, in their order and of their dtype; the
 * stride of a scalar or a number is not looked at. An output may be an input itself, and may have
 * any dtype that its result casts to safely. `threads` is as in elt_call. */
ELT_API elt_status elt_expr_run(const elt_expr *expr, size_t n, const elt_input inputs[],
                                size_t input_count, const elt_output outputs[], size_t output_count,
                                int32_t threads);

/* How many elements that writes to an output: n, or 1 if the result is made of totals. */
ELT_API elt_status elt_expr_result_length(const elt_expr *expr, size_t n, size_t index,
                                          size_t *length);

/* elt_expr_run on tensors, which are taken as elt_apply_tensors of elemtune/dlpack.h takes them. */
struct DLManagedTensor;
ELT_API elt_status elt_expr_run_tensors(const elt_expr *expr,
                                        const struct DLManagedTensor *const inputs[],
                                        size_t input_count,
                                        const struct DLManagedTensor *const outputs[],
                                        size_t output_count, uint64_t out_flags, int32_t threads);

/* The shape of a result for inputs of these shapes. If the formula has a reduction, each output
 * must have just this shape. */
ELT_API elt_status elt_expr_result_shape(const elt_expr *expr,
                                         const struct DLManagedTensor *const inputs[],
                                         size_t input_count, size_t index,
                                         int64_t sizes[ELT_EXPR_MAX_DIMENSIONS], int32_t *rank);

/* A text for people, with a line for each step of a run on n elements and the variant that it
 * takes. Give it to free() afterwards. */
ELT_API elt_status elt_expr_explain(const elt_expr *expr, size_t n, int32_t threads, char **text);

/* NULL is ignored. */
ELT_API void elt_expr_free(elt_expr *expr);

#ifdef __cplusplus
}
#endif

#endif
