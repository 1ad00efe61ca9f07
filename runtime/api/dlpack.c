/* An op on DLPack's tensors. */
#include "elemtune/dlpack.h"

#include "runtime/api/apply.h"
#include "runtime/api/check.h"
#include "runtime/api/gpu_tensors.h"
#include "runtime/arrays/operands.h"
#include "runtime/arrays/tensors.h"
#include "runtime/base/error.h"
#include "runtime/base/fp_mode.h"
#include "runtime/registry/signature.h"

typedef struct DLManagedTensor DLManagedTensor;

typedef struct {
    const elt_op_def *op;
    elt_call call;
    elt_tensors tensors;
    const char *roles[ELT_MAX_TENSORS];
    int64_t strides[ELT_MAX_AXES * ELT_MAX_TENSORS];
} request;

static elt_status read_request(request *r, const DLManagedTensor *const given[], uint64_t flags) {
    elt_tensors *t = &r->tensors;
    const uint32_t outputs = r->op->outputs, count = outputs + r->op->inputs;
    t->layout.outputs = (int)outputs;
    t->layout.tensors = (int)count;
    t->layout.room = r->strides;
    t->roles = r->roles;
    for (uint32_t k = 0; k < count; k++)
        r->roles[k] = elt_tensor_role(r->op, (int)k);
    const elt_status status = elt_read_tensors(t, given, flags);
    if (status != ELT_OK)
        return elt_fail(status, "%s: %s", r->op->name, elt_last_error());

    for (uint32_t k = 0; k < outputs; k++)
        *elt_output_of(&r->call, k) = (elt_output){NULL, t->layout.dtypes[k], 1};
    for (uint32_t k = outputs; k < count; k++)
        *elt_input_of(&r->call, k - outputs) = (elt_input){NULL, t->layout.dtypes[k], 1};
    r->call.n = t->n;
    r->call.device = t->device;
    r->call.device_index = t->device_index;
    return ELT_OK;
}

static __attribute__((noinline)) elt_status apply_on_axes(const elt_call *call,
                                                          elt_layout *layout) {
    elt_dtype dtype;
    elt_choice c;
    elt_status status = elt_check_call(call, &dtype);
    if (status != ELT_OK || (status = elt_choose(call, dtype, layout, &c)) != ELT_OK)
        return status;
    if ((status = elt_check_params(call->op, call->params)) != ELT_OK)
        return elt_fail(status, "%s: %s", elt_op_info(call->op)->name, elt_last_error());
    return call->device == ELT_DEVICE_CUDA ? elt_launch_tensors(c.job.variant, call, layout)
                                           : elt_run_choice(call, dtype, layout, &c);
}

/* The request has its call, and `given` holds as many tensors as the op has, outputs first. */
static elt_status apply_request(request *r, const DLManagedTensor *const given[], uint64_t flags) {
    ELT_IN_DEFAULT_MODE();
    const elt_status status = read_request(r, given, flags);
    if (status != ELT_OK)
        return status;
    elt_layout *layout = &r->tensors.layout;
    if (r->call.n > 0 && layout->rank > 1)
        return apply_on_axes(&r->call, layout);
    if (r->call.n > 0)
        elt_aim_call(&r->call, layout, layout->data);
    return elt_apply(&r->call);
}

static elt_status start_request(const elt_call *call, request *r) {
    const elt_status status = elt_read_call(call, &r->call);
    r->op = status ? NULL : elt_op_info(r->call.op);
    if (r->op && r->op->traits & ELT_TRAIT_ON_ROWS)
        return elt_fail(ELT_ERROR_ARGUMENT, "%s is a reduction: use elt_reduce_tensors",
                        r->op->name);
    return status;
}

static elt_status wrong_counts(const elt_op_def *op, const char *advice) {
    return elt_fail(ELT_ERROR_ARGUMENT, "%s takes %u input%s and %u output%s%s", op->name,
                    op->inputs, op->inputs == 1 ? "" : "s", op->outputs,
                    op->outputs == 1 ? "" : "s", advice);
}

elt_status elt_apply_tensors(const elt_call *call, const DLManagedTensor *const inputs[],
                             size_t input_count, const DLManagedTensor *const outputs[],
                             size_t output_count, uint64_t out_flags) {
    request r;
    const elt_status status = start_request(call, &r);
    if (status != ELT_OK)
        return status;
    if (input_count != r.op->inputs || output_count != r.op->outputs)
        return wrong_counts(r.op, "");
    const DLManagedTensor *given[ELT_MAX_TENSORS] = {NULL};
    for (size_t i = 0; outputs && i < output_count; i++)
        given[i] = outputs[i];
    for (size_t i = 0; inputs && i < input_count; i++)
        given[output_count + i] = inputs[i];
    return apply_request(&r, given, out_flags);
}

elt_status elt_apply_dlpack(const elt_call *call, const DLManagedTensor *a,
                            const DLManagedTensor *b, const DLManagedTensor *out,
                            uint64_t out_flags) {
    request r;
    const elt_status status = start_request(call, &r);
    if (status != ELT_OK)
        return status;
    if (r.op->inputs > 2 || r.op->outputs > 1)
        return wrong_counts(r.op, ": use elt_apply_tensors");
    return apply_request(&r, (const DLManagedTensor *[ELT_MAX_TENSORS]){out, a, b}, out_flags);
}
