/* The op `twice`, whose bound is 2 ULP. With BY_HAND set it also gets a rival that is no part of
 * the sweep, and that multiplies by that variable's number. */
#include <elemtune/plugin.h>
#include <stdlib.h>

#ifndef OP_NAME
#define OP_NAME "twice"
#endif

static float factor;

static elt_status by_hand(size_t n, const void *a, const void *b, void *out, const void *params,
                          const elt_context *context) {
    (void)b, (void)params, (void)context;
    for (size_t i = 0; i < n; i++)
        ((float *)out)[i] = factor * ((const float *)a)[i];
    return ELT_OK;
}

static elt_wide reference(const elt_wide *inputs, int is_complex, const void *params) {
    (void)is_complex, (void)params;
    return (elt_wide){2 * inputs->re, 0};
}

elt_status add_twice(elt_host *host) {
    const elt_op_def op = {.size = sizeof op,
                           .name = OP_NAME,
                           .inputs = 1,
                           .traits = ELT_TRAIT_REAL_ONLY,
                           .max_ulp = {.narrow = 2, .real = 2},
                           .typical_low = -1,
                           .typical_high = 1,
                           .reference = reference};
    elt_variant_def rival = {.size = sizeof rival,
                             .dtype = ELT_F32,
                             .name = "scalar-by_hand",
                             .algorithm = "by_hand",
                             .flags = ELT_VARIANT_RIVAL,
                             .kernel = by_hand};
    const elt_status status = host->add_op(host, &op, &rival.op);
    const char *wanted = getenv("BY_HAND");
    if (status != ELT_OK || !wanted)
        return status;
    factor = strtof(wanted, NULL);
    return host->add_variant(host, &rival);
}
