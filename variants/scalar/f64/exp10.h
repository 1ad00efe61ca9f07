/* 10^x = e^(x ln10), with the exponent as a pair. Its small part is within an ULP of the big one,
 * and so acts as the factor 1 + small. Results that may not be normal are left to long double.
 *
 * Largest error found: 0.51 ULP at -0x1.8221cb7222p-7. */
#pragma once

#include "scalar/f64/exp_core.h"
#include "scalar/real_ops.h"

DOUBLE_FN double exp10_in_doubles(double x) {
    if (RARELY(!(fabs(x) < 290)))
        return (double)op_exp10(x);
    const double head = leading_26_bits(x);
    const double_pair t =
        ordered_sum(head * EXP_LN10_HI, (x - head) * EXP_LN10_HI + x * EXP_LN10_LO);
    const double_pair e = exp_pair(exp_step_to(t.big), 0);
    return e.big + (e.small + rounded(e) * t.small);
}
