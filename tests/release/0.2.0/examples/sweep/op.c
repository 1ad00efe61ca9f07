/* The op that the sweep computes, 10^x. A sweep of a built-in op needs no such file. */
#include <elemtune/plugin.h>
#include <math.h>

static elt_wide reference(const elt_wide *inputs, int is_complex, const void *params) {
    (void)is_complex, (void)params;
    return (elt_wide){powl(10, inputs[0].re), 0};
}

elt_status add_exp10(elt_host *host) {
    const elt_op_def def = {.size = sizeof def,
                            .name = "exp10",
                            .inputs = 1,
                            .traits = ELT_TRAIT_REAL_ONLY,
                            .max_ulp = {.narrow = 1, .real = 2},
                            .typical_low = -10,
                            .typical_high = 10,
                            .reference = reference};
    elt_op exp10_op;
    return host->add_op(host, &def, &exp10_op);
}
