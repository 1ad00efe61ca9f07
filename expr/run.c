/* The public calls that run an expression, and their checks. */
#include "expr/run.h"

#include <dlpack/dlpack.h>
#include <stdlib.h>

#include "expr/blocks.h"
#include "expr/stages.h"
#include "runtime/arrays/cast.h"
#include "runtime/arrays/dlpack_types.h"
#include "runtime/base/error.h"
#include "runtime/base/fp_mode.h"
#include "runtime/dispatch/policy.h"

static const char *name_of(elt_dtype dtype) { return elt_dtype_entry(dtype)->name; }

static elt_status check_counts(const elt_expr *e, const void *inputs, size_t input_count,
                               const void *outputs, size_t output_count, int32_t threads) {
    if (!e || !outputs || (!inputs && input_count > 0))
        return elt_fail(ELT_ERROR_ARGUMENT, "%s is a null pointer",
                        !e        ? "expr"
                        : outputs ? "inputs"
                                  : "outputs");
    if (input_count != (size_t)(e->tensors - e->outputs) || output_count != (size_t)e->outputs)
        return elt_fail(ELT_ERROR_ARGUMENT,
                        "the expression's inputs and outputs number %d and %d, not %zu and %zu",
                        e->tensors - e->outputs, e->outputs, input_count, output_count);
    if (threads < 0)
        return elt_fail(ELT_ERROR_ARGUMENT, "threads must be 0 or more, not %d", threads);
    return ELT_OK;
}

static elt_status check_dtypes(const elt_expr *e, const elt_dtype *dtypes) {
    for (int k = 0; k < e->tensors; k++) {
        const elt_dtype given = dtypes[k], own = e->operands[k].dtype;
        if (given == own)
            continue;
        if (elt_check_dtype(given) != ELT_OK)
            return elt_fail(ELT_ERROR_UNKNOWN, "the %s's %s", e->roles[k], elt_last_error());
        if (k >= e->outputs)
            return elt_fail(ELT_ERROR_ARGUMENT, "the %s is %s, but was compiled as %s", e->roles[k],
                            name_of(given), name_of(own));
        if (!elt_casts_safely(own, given))
            return elt_fail(ELT_ERROR_CAST,
                            "the %s is %s, to which the result's %s does not cast safely",
                            e->roles[k], name_of(given), name_of(own));
    }
    return ELT_OK;
}

static void start_tensors(const elt_expr *e, int64_t *room, elt_tensors *t) {
    t->layout.outputs = e->outputs;
    t->layout.tensors = e->tensors;
    t->layout.rank = 0;
    t->layout.room = room;
    t->roles = (const char *const *)e->roles;
}

/* ---- Arrays ---- */

elt_status elt_expr_run_with(const elt_expr *expr, size_t n, const elt_input inputs[],
                             const elt_output outputs[], int32_t threads, elt_blocking blocking) {
    int64_t strides[ELT_MAX_OPERANDS];
    elt_tensors t;
    start_tensors(expr, strides, &t);
    t.n = n;
    for (int k = 0; k < expr->tensors; k++) {
        const elt_input array =
            k < expr->outputs ? (elt_input){outputs[k].data, outputs[k].dtype, outputs[k].stride}
                              : inputs[k - expr->outputs];
        t.layout.data[k] = (char *)array.data;
        t.layout.dtypes[k] = array.dtype;
        strides[k] = expr->operands[k].is_uniform ? 0 : array.stride;
    }
    elt_status status = check_dtypes(expr, t.layout.dtypes);
    if (status == ELT_OK && expr->stages)
        return elt_run_stages_on_arrays(expr, n, inputs, outputs, threads);
    if (status != ELT_OK || n == 0)
        return status;
    if (n > INT64_MAX)
        return elt_fail(ELT_ERROR_ARGUMENT, "%zu elements do not fit the address space", n);
    for (int k = 0; k < expr->tensors; k++)
        t.layout.bytes[k] = elt_dtype_entry(t.layout.dtypes[k])->bytes;
    if (n > 1)
        elt_add_axis(&t.layout, (int64_t)n);
    ELT_IN_DEFAULT_MODE();
    status = elt_settle_layout(&t);
    return status ? status : elt_run_in_blocks(expr, &t.layout, n, blocking, threads);
}

elt_status elt_expr_run(const elt_expr *expr, size_t n, const elt_input inputs[],
                        size_t input_count, const elt_output outputs[], size_t output_count,
                        int32_t threads) {
    const elt_status status =
        check_counts(expr, inputs, input_count, outputs, output_count, threads);
    return status ? status
                  : elt_expr_run_with(expr, n, inputs, outputs, threads, elt_table_blocking());
}

/* ---- Tensors ---- */

static elt_status check_tensor(const elt_expr *e, int k, const DLManagedTensor *given) {
    const DLTensor *t = given ? &given->dl_tensor : NULL;
    if (t && (t->device.device_type == kDLCUDA || t->device.device_type == kDLCUDAManaged))
        return elt_fail(ELT_ERROR_UNSUPPORTED, "the %s is on a GPU, and %s", e->roles[k],
                        e->stages ? "reductions run only on the CPU"
                                  : "expressions run only on the CPU: call the ops one by one");
    for (int i = 0; t && t->shape && e->operands[k].is_uniform && i < t->ndim; i++)
        if (t->shape[i] != 1)
            return elt_fail(ELT_ERROR_ARGUMENT, "the %s was compiled as one element", e->roles[k]);
    return ELT_OK;
}

static size_t most_axes(const DLManagedTensor *out) {
    const int rank = out ? out->dl_tensor.ndim : 0;
    return rank < 1 ? 1 : rank < ELT_MAX_AXES ? rank : ELT_MAX_AXES;
}

elt_status elt_run_on_tensors(const elt_expr *e, const DLManagedTensor *const given[],
                              uint64_t out_flags, int32_t threads, bool only_checks) {
    int64_t *strides = malloc(most_axes(given[0]) * e->tensors * sizeof *strides);
    if (!strides)
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    ELT_IN_DEFAULT_MODE();
    elt_tensors t;
    start_tensors(e, strides, &t);
    elt_status status = elt_read_tensors(&t, given, out_flags);
    if (status == ELT_OK)
        status = check_dtypes(e, t.layout.dtypes);
    if (status == ELT_OK && t.n > 0 && !only_checks)
        status = elt_run_in_blocks(e, &t.layout, t.n, elt_table_blocking(), threads);
    free(strides);
    return status;
}

static elt_status run_stages(const elt_expr *e, const DLManagedTensor *const given[],
                             uint64_t out_flags, int32_t threads) {
    elt_dtype dtypes[ELT_MAX_OPERANDS];
    for (int k = 0; k < e->tensors; k++) {
        if (!given[k])
            return elt_fail(ELT_ERROR_ARGUMENT, "the %s is a null pointer", e->roles[k]);
        dtypes[k] = elt_dtype_of(given[k]->dl_tensor.dtype);
    }
    const elt_status status = check_dtypes(e, dtypes);
    return status ? status : elt_run_stages(e, given, out_flags, threads);
}

elt_status elt_expr_run_tensors(const elt_expr *expr, const DLManagedTensor *const inputs[],
                                size_t input_count, const DLManagedTensor *const outputs[],
                                size_t output_count, uint64_t out_flags, int32_t threads) {
    const DLManagedTensor *given[ELT_MAX_OPERANDS];
    given[0] = NULL; /* for the analyser, which cannot tell that there is an output */
    elt_status status = check_counts(expr, inputs, input_count, outputs, output_count, threads);
    for (int k = 0; status == ELT_OK && k < expr->tensors; k++) {
        given[k] = k < expr->outputs ? outputs[k] : inputs[k - expr->outputs];
        status = check_tensor(expr, k, given[k]);
    }
    if (status != ELT_OK)
        return status;
    return expr->stages ? run_stages(expr, given, out_flags, threads)
                        : elt_run_on_tensors(expr, given, out_flags, threads, false);
}
