#include "runtime/arrays/kernel.h"

#include "runtime/arrays/operands.h"
#include "runtime/base/error.h"

elt_arrays elt_arrays_from(const elt_signature *s, const elt_arrays *x, size_t first) {
    elt_arrays rest = *x;
    for (uint32_t i = 0; i < s->inputs; i++)
        rest.in[i] = (const char *)x->in[i] + first * s->in_bytes[i];
    for (uint32_t i = 0; i < s->outputs; i++)
        rest.out[i] = (char *)x->out[i] + first * s->out_bytes[i];
    return rest;
}

elt_call elt_call_on(elt_op op, const elt_signature *s, size_t n, const elt_arrays *x) {
    elt_call call = ELT_CALL_INIT;
    call.op = op;
    call.n = n;
    call.params = x->params;
    for (uint32_t i = 0; i < s->inputs; i++)
        *elt_input_of(&call, i) = (elt_input){x->in[i], s->in[i], x->scalars >> i & 1 ? 0 : 1};
    for (uint32_t i = 0; i < s->outputs; i++)
        *elt_output_of(&call, i) = (elt_output){x->out[i], s->out[i], 1};
    return call;
}

elt_status elt_launch_variant(const elt_variant *v, const elt_call *call, const void *params) {
    const elt_op_def *op = elt_op_info(v->def.op);
    elt_arrays x = {.params = params};
    for (uint32_t i = 0; i < op->inputs; i++)
        x.in[i] = elt_input_of(call, i)->data;
    for (uint32_t i = 0; i < op->outputs; i++)
        x.out[i] = elt_output_of(call, i)->data;
    return elt_run_in_context(v, call->n, &x, call);
}

elt_status elt_kernel_failed(const elt_variant *v, elt_status status) {
    elt_spoilt_runs++;
    return elt_fail(status,
                    "%s on %s: the variant '%s' failed with status %d, and may have written part "
                    "of the output",
                    elt_op_info(v->def.op)->name, elt_dtype_info(v->def.dtype)->name, v->def.name,
                    (int)status);
}
