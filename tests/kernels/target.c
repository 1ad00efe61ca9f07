#include "tests/kernels/target.h"

#include <stdlib.h>

#include "runtime/arrays/job.h"
#include "runtime/registry/rules.h"

/* The only device kernels that a plugin brings here are emulated ones, which take host memory. */
static bool is_emulated(const elt_variant *v) { return v->def.isa == ELT_ISA_CUDA; }

bool is_under_test(const elt_variant *v) {
    const char *plugins = getenv("ELEMTUNE_PLUGINS");
    return (v->plugin > 0 || !plugins || !*plugins) && (elt_variant_runs_here(v) || is_emulated(v));
}

elt_status run_call(const elt_variant *v, const elt_call *call) {
    if (is_emulated(v))
        return elt_launch_variant(v, call, call->params);
    return elt_run_call(v, call, 1);
}

static elt_status run_contiguous(void *state, const elt_variant *v, size_t n, const elt_arrays *x) {
    (void)state;
    if (!is_emulated(v))
        return elt_run_variant(v, n, x);
    const elt_signature s = elt_signature_of(v->def.op, v->def.dtype);
    const elt_call call = elt_call_on(v->def.op, &s, n, x);
    return run_call(v, &call);
}

/* loops.c places arrays in more ways than the verifier would. */
const variant_runner runner = {run_contiguous, NULL, .keeps_places = false};
