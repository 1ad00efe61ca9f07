/* The generic call. */
#include "runtime/api/apply.h"

#include "runtime/api/check.h"
#include "runtime/api/quick.h"
#include "runtime/api/reduce.h"
#include "runtime/dispatch/record.h"
#include "runtime/gpu/gpu.h"
#include "runtime/gpu/offload.h"
#include "runtime/registry/rules.h"

/* A workload counts the tiles of a tensor of several axes as calls. */
static void record(const elt_call *call, elt_dtype dtype, const elt_layout *layout, size_t tile) {
    const size_t length = layout->rank > 1 ? tile : call->n;
    elt_record_calls(call->op, dtype, call->device, call->tier, length, (call->n - 1) / length + 1);
}

elt_status elt_run_choice(const elt_call *call, elt_dtype dtype, elt_layout *layout,
                          elt_choice *c) {
    elt_cell *cell = elt_planned_cell(&elt_cpu, call->op, dtype);
    if (elt_is_recording())
        record(call, dtype, layout, c->n);
    else if (!cell->is_quick)
        cell->is_quick = true;

    elt_params_copy params;
    c->job.params = call->params ? elt_kernel_params(call->op, dtype, call->params, &params)
                                 : cell->default_params;
    const void *const rounded = c->job.params;
    if (c->job.variant->def.isa == ELT_ISA_CUDA) {
        const elt_status status = elt_run_on_gpu(c->job.variant, call, rounded, NULL);
        if (call->device != ELT_DEVICE_OFFLOAD || status != ELT_NOT_OFFLOADED)
            return status;
        if (elt_choose_on_cpu(call, dtype, layout, ELT_TIER_REPRODUCIBLE, c) != ELT_OK)
            return ELT_ERROR_DEVICE;
        c->job.params = rounded;
    }
    return elt_run_job(&c->job, c->threads);
}

static __attribute__((noinline)) elt_status check_and_apply(const elt_call *given) {
    ELT_IN_DEFAULT_MODE();
    elt_call call;
    elt_dtype dtype;
    elt_row row;
    elt_choice c;
    elt_status status = elt_read_call(given, &call);
    if (status == ELT_OK && elt_is_reduction(call.op))
        return elt_reduce_one_row(&call);
    if (status == ELT_OK)
        status = elt_check_call(&call, &dtype);
    if (status == ELT_OK)
        status = elt_choose(&call, dtype, elt_lay_out_call(&call, &row), &c);
    if (status != ELT_OK || call.n == 0)
        return status;
    status = elt_check_memory(&call, dtype, &row.layout);
    return status ? status : elt_run_choice(&call, dtype, &row.layout, &c);
}

static bool is_packed(const void *data, int64_t stride, unsigned alignment) {
    return stride == 1 && ((uintptr_t)data & (alignment - 1)) == 0;
}

static bool is_fine_input(const elt_call *call, const elt_cell *cell, const elt_input *in) {
    return is_packed(in->data, in->stride, cell->in_alignment) &&
           elt_is_fine_input(call->n, in->data, cell->signature.in_bytes[0], call->out.data,
                             cell->signature.out_bytes[0]);
}

static bool has_fine_params(const elt_call *call, const elt_signature *s) {
    if (!call->params)
        return s->inputs > 0;
    return s->inputs == 0 || !s->params_bytes || *(const size_t *)call->params == s->params_bytes;
}

/* The cell of a call that can take the short way, or NULL. */
static const elt_cell *quick_cell(const elt_call *call) {
    if (!call || call->size != sizeof *call)
        return NULL;
    const elt_input *a = &call->in[0], *b = &call->in[1];
    const elt_dtype dtype = call->op == ELT_OP_FILL ? call->out.dtype : a->dtype;
    if ((unsigned)call->op >= ELT_MAX_OPS || (unsigned)dtype >= ELT_MAX_DTYPES ||
        (unsigned)call->tier >= ELT_TIER_COUNT || call->device != ELT_DEVICE_CPU ||
        call->threads < 0)
        return NULL;
    const elt_cell *cell = &elt_cpu.cells[call->op][dtype];
    const elt_signature *s = &cell->signature;
    const bool is_fine = elt_is_quick(cell, call->n) && cell->is_simple &&
                         has_fine_params(call, s) && call->out.data &&
                         call->out.dtype == s->out[0] &&
                         is_packed(call->out.data, call->out.stride, cell->out_alignment) &&
                         (s->inputs < 1 || is_fine_input(call, cell, a)) &&
                         (s->inputs < 2 || (b->dtype == dtype && is_fine_input(call, cell, b)));
    return is_fine ? cell : NULL;
}

static __attribute__((noinline)) elt_status run_with_params(const elt_call *call, uint32_t inputs,
                                                            const elt_variant *v) {
    const elt_arrays x = {
        .in = {inputs > 0 ? call->in[0].data : NULL, inputs > 1 ? call->in[1].data : NULL},
        .out = {call->out.data},
        .params = call->params};
    return elt_round_and_run(v, call->n, x);
}

__attribute__((flatten)) elt_status elt_apply(const elt_call *call) {
    const elt_cell *cell = quick_cell(call);
    const elt_variant *v = cell ? elt_quick_variant(cell, call->tier, call->n) : NULL;
    if (__builtin_expect(!v, 0))
        return check_and_apply(call);
    if (call->params && cell->signature.params_bytes)
        return run_with_params(call, cell->signature.inputs, v);
    const elt_arrays x = {
        .in = {call->in[0].data, cell->signature.inputs > 1 ? call->in[1].data : NULL},
        .out = {call->out.data},
        .params = call->params ? call->params : cell->default_params};
    return elt_run_quickly(v, call->n, x);
}
