#include "runtime/api/check.h"

#include "runtime/api/start.h"
#include "runtime/arrays/cast.h"
#include "runtime/arrays/operands.h"
#include "runtime/base/error.h"
#include "runtime/base/sized.h"
#include "runtime/registry/rules.h"

static const char *name_of(elt_dtype dtype) { return elt_dtype_entry(dtype)->name; }

static const char *input_role(const elt_op_def *op, uint32_t index) {
    if (op->inputs == 1)
        return "input";
    if (op->traits & ELT_TRAIT_TAKES_WEIGHTS)
        return index == 0 ? "input" : index == 1 ? "weight" : "bias";
    return index == 0 ? "first input" : index == 1 ? "second input" : "third input";
}

static const char *output_role(const elt_op_def *op, uint32_t index) {
    return op->outputs == 1 ? "output" : index ? "second output" : "first output";
}

/* ---- Dtypes ---- */

/* Integers become f32, or f64 if the output is to be that precise. A comparison must not round
 * them any more than NumPy does. */
static elt_dtype promoted(const elt_op_def *op, elt_dtype input, elt_dtype output) {
    if (elt_is_float(elt_dtype_entry(input)) || op->traits & ELT_TRAIT_KEEPS_INTEGERS)
        return input;
    const elt_dtype_def *out = elt_dtype_entry(output);
    const bool is_precise = op->out[0] == ELT_AS_BOOL
                                ? !elt_casts_safely(input, ELT_F32)
                                : elt_is_float(out) && out->precision > FLT_MANT_DIG;
    return is_precise ? ELT_F64 : ELT_F32;
}

/* The narrowest that holds both; c128 holds everything. */
static elt_dtype common_dtype(elt_dtype a, elt_dtype b) {
    if (elt_casts_safely(b, a))
        return a;
    if (elt_casts_safely(a, b))
        return b;
    static const elt_dtype native[] = {ELT_F32, ELT_F64, ELT_C64, ELT_C128};
    const elt_dtype *both = native;
    while (!elt_casts_safely(a, *both) || !elt_casts_safely(b, *both))
        both++;
    return *both;
}

static elt_status check_defined(elt_op op, elt_dtype dtype, bool has_float_input) {
    const elt_op_def *def = elt_op_entry(op);
    if (!has_float_input && def->traits & ELT_TRAIT_REFUSES_INTEGERS)
        return elt_fail(ELT_ERROR_UNSUPPORTED,
                        "%s of integers alone would be an integer, and elemtune does no integer "
                        "arithmetic: convert an input to a float dtype",
                        def->name);
    if (elt_first_variant(op, dtype))
        return ELT_OK;
    if (def->traits & ELT_TRAIT_BOOL_ONLY)
        return elt_fail(ELT_ERROR_UNSUPPORTED, "%s takes bools, not %s", def->name, name_of(dtype));
    const bool is_left_out =
        def->traits & ELT_TRAIT_REAL_ONLY && elt_dtype_entry(dtype)->kind == ELT_KIND_COMPLEX;
    return elt_fail(ELT_ERROR_UNSUPPORTED, "%s is not defined on %s%s", def->name, name_of(dtype),
                    is_left_out ? ", nor on any complex dtype" : "");
}

elt_status elt_result_dtype(elt_op op, elt_dtype input, elt_dtype *result) {
    elt_start();
    if (elt_check_op(op) != ELT_OK || elt_check_dtype(input) != ELT_OK)
        return ELT_ERROR_UNKNOWN;
    if (!result)
        return elt_fail(ELT_ERROR_ARGUMENT, "result is a null pointer");
    const elt_dtype dtype = promoted(elt_op_entry(op), input, ELT_F32);
    if (check_defined(op, dtype, elt_is_float(elt_dtype_entry(input))) != ELT_OK)
        return ELT_ERROR_UNSUPPORTED;
    *result = elt_kernel_result(op, dtype);
    return ELT_OK;
}

static elt_status check_options(const elt_call *call) {
    if ((unsigned)call->tier >= ELT_TIER_COUNT)
        return elt_fail(ELT_ERROR_ARGUMENT, "tier %d is not one of elt_tier", (int)call->tier);
    if ((unsigned)call->device >= ELT_DEVICE_COUNT)
        return elt_fail(ELT_ERROR_ARGUMENT, "device %d is not one of elt_device",
                        (int)call->device);
    if (call->threads < 0)
        return elt_fail(ELT_ERROR_ARGUMENT, "threads must be 0 or more, not %d", call->threads);
    return ELT_OK;
}

static elt_status check_registered(const elt_op_def *op, const char *role, elt_dtype dtype) {
    if (elt_check_dtype(dtype) == ELT_OK)
        return ELT_OK;
    return elt_fail(ELT_ERROR_UNKNOWN, "%s: the %s's %s", op->name, role, elt_last_error());
}

/* The dtype of an op without inputs is its output's. */
elt_status elt_find_kernel_dtype(const elt_call *call, elt_dtype *dtype) {
    const elt_op_def *op = elt_op_entry(call->op);
    bool has_float_input = false;
    *dtype = op->inputs ? ELT_DTYPE_NONE : call->out.dtype;
    for (uint32_t i = 0; i < op->inputs; i++) {
        const elt_dtype given = elt_input_of(call, i)->dtype;
        if (check_registered(op, input_role(op, i), given) != ELT_OK)
            return ELT_ERROR_UNKNOWN;
        if (op->in[i].dtype == ELT_AS_BOOL && given != ELT_BOOL)
            return elt_fail(ELT_ERROR_UNSUPPORTED, "%s: the %s must be bool, not %s", op->name,
                            input_role(op, i), name_of(given));
        if (op->in[i].dtype == ELT_AS_BOOL)
            continue;
        has_float_input |= elt_is_float(elt_dtype_entry(given));
        const elt_dtype input = promoted(op, given, call->out.dtype);
        *dtype = *dtype ? common_dtype(*dtype, input) : input;
    }
    return check_defined(call->op, *dtype, has_float_input);
}

/* The dtype that a message names the call by. */
static const char *subject_of(const elt_call *call, elt_dtype dtype) {
    const elt_op_def *op = elt_op_entry(call->op);
    return name_of(op->inputs && op->in[0].dtype == ELT_AS_CALL ? call->in[0].dtype : dtype);
}

/* An integer is rounded to the dtype of the kernel, and must not be rounded again. */
static elt_status check_change(const elt_call *call, elt_dtype dtype, elt_dtype result,
                               elt_dtype wanted) {
    const elt_op_def *op = elt_op_entry(call->op);
    const char *subject = subject_of(call, dtype);
    const elt_kind kind = elt_dtype_entry(result)->kind;
    if (elt_dtype_entry(wanted)->kind != kind)
        return elt_fail(ELT_ERROR_CAST,
                        "%s on %s keeps the kind of number, so its output must be a %s float "
                        "dtype, not %s",
                        op->name, subject, kind == ELT_KIND_COMPLEX ? "complex" : "real",
                        name_of(wanted));
    if (op->inputs && !elt_casts_safely(result, wanted) &&
        !elt_casts_safely(call->in[0].dtype, dtype))
        return elt_fail(ELT_ERROR_CAST, "%s on %s would round twice on the way to %s: go by f64",
                        op->name, subject, name_of(wanted));
    return ELT_OK;
}

static elt_status check_output_dtype(const elt_call *call, elt_dtype dtype, elt_dtype result,
                                     elt_dtype wanted) {
    const elt_op_def *op = elt_op_entry(call->op);
    if (op->traits & ELT_TRAIT_CHANGES_DTYPE && elt_is_float(elt_dtype_entry(result)))
        return check_change(call, dtype, result, wanted);
    if (elt_casts_safely(result, wanted))
        return ELT_OK;
    return elt_fail(ELT_ERROR_CAST, "%s on %s gives %s, which does not cast safely to %s", op->name,
                    subject_of(call, dtype), name_of(result), name_of(wanted));
}

elt_status elt_check_call(const elt_call *call, elt_dtype *dtype) {
    const elt_op_def *op = elt_op_entry(call->op);
    if (op->traits & ELT_TRAIT_ON_ROWS && call->device == ELT_DEVICE_CUDA)
        return elt_fail(ELT_ERROR_UNSUPPORTED, "%s: " ELT_NO_GPU_REDUCTIONS, op->name);
    for (uint32_t i = 0; i < op->outputs; i++)
        if (check_registered(op, output_role(op, i), elt_output_of(call, i)->dtype) != ELT_OK)
            return ELT_ERROR_UNKNOWN;
    const elt_status status = elt_find_kernel_dtype(call, dtype);
    if (status != ELT_OK)
        return status;
    const elt_signature *kernel = &elt_planned_cell(&elt_cpu, call->op, *dtype)->signature;
    for (uint32_t i = 0; i < op->outputs; i++)
        if (check_output_dtype(call, *dtype, kernel->out[i], elt_output_of(call, i)->dtype) !=
            ELT_OK)
            return ELT_ERROR_CAST;
    return ELT_OK;
}

elt_status elt_read_call(const elt_call *given, elt_call *call) {
    if (!given)
        return elt_fail(ELT_ERROR_ARGUMENT, "call is a null pointer");
    if (ELT_CHECK_SIZE(elt_call, given) != ELT_OK)
        return ELT_ERROR_ARGUMENT;
    *call = *given;
    elt_status status = elt_init();
    if (status == ELT_OK)
        status = check_options(call);
    return status ? status : elt_check_op(call->op);
}

/* ---- Memory ---- */

const char *elt_tensor_role(const elt_op_def *op, int tensor) {
    const uint32_t k = (uint32_t)tensor;
    return k < op->outputs ? output_role(op, k) : input_role(op, k - op->outputs);
}

static elt_status check_arrays(const elt_call *call, const elt_op_def *op, const elt_layout *row) {
    elt_span spans[ELT_MAX_TENSORS];
    for (int k = 0; k < row->tensors; k++) {
        if (k < row->outputs && elt_output_of(call, k)->stride == 0)
            return elt_fail(ELT_ERROR_ARGUMENT, "the %s's stride is 0", elt_tensor_role(op, k));
        if (!row->data[k])
            return elt_fail(ELT_ERROR_ARGUMENT, "the %s is a null pointer", elt_tensor_role(op, k));
        if (!elt_measure_span(row, k, &spans[k]))
            return elt_fail(ELT_ERROR_ARGUMENT,
                            "the %s's %zu elements at stride %lld do not fit the address space",
                            elt_tensor_role(op, k), call->n, (long long)row->axes[0].strides[k]);
        for (int out = 0; out < k && out < row->outputs; out++)
            if (elt_may_clash(row, spans, out, k))
                return k < row->outputs
                           ? elt_fail(ELT_ERROR_OVERLAP, "the two outputs overlap")
                           : elt_fail(ELT_ERROR_OVERLAP,
                                      "the %s overlaps the %s without being the same array",
                                      elt_tensor_role(op, out), elt_tensor_role(op, k));
    }
    return ELT_OK;
}

elt_status elt_check_memory(const elt_call *call, elt_dtype dtype, const elt_layout *row) {
    const elt_op_def *op = elt_op_entry(call->op);
    elt_status status = check_arrays(call, op, row);
    if (status == ELT_OK)
        status = elt_check_params(call->op, call->params);
    if (status == ELT_OK)
        return ELT_OK;
    return elt_fail(status, "%s on %s: %s", op->name, subject_of(call, dtype), elt_last_error());
}
