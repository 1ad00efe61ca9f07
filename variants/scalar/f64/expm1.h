/* expm1 x = e^x - 1, with e^x as a pair. The subtraction keeps its rounding error, so the result
 * rounds just once.
 *
 * Largest error found: 0.51 ULP at -0x1.65cc3b178c59ep-8. */
#pragma once

#include "elemtune.h"
#include "scalar/f64/exp_core.h"

DOUBLE_FN double expm1_in_doubles(double x) {
    if (RARELY(!(fabs(x) < EXP_DOMINANT)))
        return x < 0 ? -1 : 4 * quarter_exp(x);
    if (RARELY(fabs(x) < EXP_TINY))
        return copysign(x + x * x * (0.5 + x * (1.0 / 6 + x * (1.0 / 24))), x);

    const double_pair e = exp_pair(exp_step_to(x), 0);
    const double_pair difference = exact_sum(e.big, -1);
    return difference.big + (difference.small + e.small);
}

DOUBLE_FN double elu_in_doubles(double x, const elt_elu_params *p) {
    return x < 0 ? p->alpha * expm1_in_doubles(x) : x;
}
