/* A plugin with one op, in two versions. The second is inside the bound but less accurate. */
#include "elemtune/plugin.h"

static elt_wide reference(const elt_wide *inputs, int is_complex, const void *params) {
    (void)is_complex, (void)params;
    return (elt_wide){inputs->re / 3, 0};
}

static elt_status third(size_t n, const void *a, const void *b, void *out, const void *params,
                        const elt_context *context) {
    (void)b, (void)params, (void)context;
    const float *x = a;
    for (size_t i = 0; i < n; i++)
        ((float *)out)[i] = VERSION == 1 ? x[i] / 3 : x[i] * (1.0F / 3);
    return ELT_OK;
}

static elt_status init(elt_host *host) {
    const elt_op_def op = {.size = sizeof op,
                           .name = "third",
                           .inputs = 1,
                           .traits = ELT_TRAIT_REAL_ONLY,
                           .max_ulp = {2, 2, 2, 2},
                           .typical_low = 1,
                           .typical_high = 9,
                           .reference = reference};
    elt_variant_def variant = {.size = sizeof variant,
                               .dtype = ELT_F32,
                               .name = "scalar",
                               .algorithm = "scalar",
                               .kernel = third};
    host->add_op(host, &op, &variant.op);
    return host->add_variant(host, &variant);
}

const elt_plugin elt_plugin_entry = {ELT_PLUGIN_VERSION, "third", init};
