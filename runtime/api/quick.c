#include "runtime/api/quick.h"

elt_status elt_run_guarded(const elt_variant *v, size_t n, const elt_arrays *x) {
    ELT_IN_DEFAULT_MODE();
    return elt_run_or_explain(v, n, x);
}

elt_status elt_round_and_run(const elt_variant *v, size_t n, elt_arrays x) {
    ELT_IN_DEFAULT_MODE();
    elt_params_copy rounded;
    x.params = elt_kernel_params(v->def.op, v->def.dtype, x.params, &rounded);
    return elt_run_or_explain(v, n, &x);
}

elt_status elt_jump_guarded(size_t n, const void *a, const void *b, void *out, const void *params,
                            const elt_variant *v) {
    return elt_run_guarded(v, n, &(elt_arrays){.in = {a, b}, .out = {out}, .params = params});
}
