#include "runtime/dispatch/inherit.h"

#include "runtime/arrays/cast.h"
#include "runtime/arrays/job.h"
#include "runtime/dispatch/dispatch.h"
#include "runtime/registry/rules.h"

enum { BLOCK = 256 }; /* about as many elements as the lender gets at a time, at the least */

/* Widens, runs whatever serves the compute dtype, and narrows. */
static elt_status run_inherited(size_t n, const void *a, const void *b, void *out,
                                const void *params, const elt_context *context) {
    const elt_variant *self = (const elt_variant *)context->variant;
    const elt_op op = self->def.op;
    const elt_dtype compute = elt_dtype_info(self->def.dtype)->compute;
    const elt_tier tier =
        self->def.flags & ELT_VARIANT_PORTABLE ? ELT_TIER_REPRODUCIBLE : ELT_TIER_ACCURATE;
    elt_band lender;
    const elt_status status =
        elt_find_band(&elt_cpu, op, compute, tier, n < BLOCK ? n : BLOCK, &lender);
    if (status != ELT_OK)
        return status;

    elt_c128 widened;
    if (elt_op_info(op)->inputs == 0) {
        elt_cast(1, self->def.dtype, params, compute, &widened);
        params = &widened;
    }
    const elt_arrays arrays = elt_kernel_arguments(a, b, out, params, context);
    const elt_signature own = elt_signature_of(op, self->def.dtype);
    const elt_call call = elt_call_on(op, &own, n, &arrays);
    return elt_run_call(lender.variant, &call, 1);
}

static elt_status inherit(elt_op op, elt_dtype dtype, elt_tier tier) {
    const bool portable = tier == ELT_TIER_REPRODUCIBLE;
    const char *name = portable ? "inherited-portable" : "inherited";
    elt_plan lender;
    if (elt_is_reduction(op) || elt_variant_named(op, dtype, name) ||
        !elt_default_plan(op, elt_dtype_info(dtype)->compute, tier, &lender))
        return ELT_OK;
    /* Where the lender's usual kernel is reproducible anyway, one variant serves both tiers. */
    if (portable && elt_max_ulp(op, dtype, tier) == 0.5)
        return ELT_OK;
    const elt_variant_def def = {.size = sizeof def,
                                 .op = op,
                                 .dtype = dtype,
                                 .name = name,
                                 .algorithm = name,
                                 .flags = portable ? ELT_VARIANT_PORTABLE : 0,
                                 .kernel = run_inherited,
                                 .revision = lender.bands[0].variant->def.revision};
    return elt_stage_variant(&def, 0, true);
}

elt_status elt_inherit_ops(void) {
    elt_status status = ELT_OK;
    for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++) {
        for (elt_op op = 1; op < elt_op_end() && !elt_is_builtin_dtype(dtype); op++) {
            if (status == ELT_OK)
                status = inherit(op, dtype, ELT_TIER_REPRODUCIBLE);
            if (status == ELT_OK)
                status = inherit(op, dtype, ELT_TIER_ACCURATE); /* last, so it is the default */
        }
    }
    elt_commit_staged();
    return status;
}
