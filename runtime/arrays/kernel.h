/* Calls a variant's kernel on arrays that it can take as they are. */
#pragma once

#include "runtime/registry/registry.h"

/* Those that the op lacks are NULL. */
typedef struct {
    const void *in[ELT_MAX_INPUTS];
    void *out[ELT_MAX_OUTPUTS];
    const void *params;
    uint64_t scalars; /* as in elt_context */
} elt_arrays;

static inline elt_arrays elt_kernel_arguments(const void *a, const void *b, void *out,
                                              const void *params, const elt_context *context) {
    return (elt_arrays){
        {a, b, context->third_in}, {out, context->second_out}, params, context->scalars};
}

/* The same arrays from element `first` on. None is a scalar. */
elt_arrays elt_arrays_from(const elt_signature *s, const elt_arrays *x, size_t first);

/* The generic call that does the same on the CPU. */
elt_call elt_call_on(elt_op op, const elt_signature *s, size_t n, const elt_arrays *x);

static inline bool elt_needs_context(const elt_arrays *x) {
    return x->in[2] || x->out[1] || x->scalars;
}

/* `call` is NULL on the CPU. */
static inline elt_status elt_run_in_context(const elt_variant *v, size_t n, const elt_arrays *x,
                                            const elt_call *call) {
    const elt_context context = {&v->def, call, sizeof context, x->in[2], x->out[1], x->scalars};
    return v->def.kernel(n, x->in[0], x->in[1], x->out[0], x->params, &context);
}

static inline elt_status elt_run_variant(const elt_variant *v, size_t n, const elt_arrays *x) {
    if (elt_needs_context(x))
        return elt_run_in_context(v, n, x, NULL);
    return v->def.kernel(n, x->in[0], x->in[1], x->out[0], x->params, &v->context);
}

/* Calls a device's kernel, which finds the strides and dtypes in `call`. */
elt_status elt_launch_variant(const elt_variant *v, const elt_call *call, const void *params);

/* Gives a kernel's failure its message, and returns the status. */
elt_status elt_kernel_failed(const elt_variant *v, elt_status status) __attribute__((cold));

/* An inherited variant runs a job of its own, which has said what failed. */
static inline elt_status elt_run_or_explain(const elt_variant *v, size_t n, const elt_arrays *x) {
    const elt_status status = elt_run_variant(v, n, x);
    return status && !v->inherited ? elt_kernel_failed(v, status) : status;
}
