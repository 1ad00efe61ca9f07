/* acosh x = log(x + sqrt(x^2 - 1)), by the method of log_core.h. No 16-bit x is so near 1 that the
 * rounding of the sum matters. */
#pragma once

#include "math/narrow/log_core.h"

/* Half of sqrt(x^2 - 1), from half of x, so that the two can be added without overflow. Where the
 * square of a bf16 overflows, the root gives way to a bound that is then as good. */
LANE_FN vreal acosh_half_root(vreal half) {
    const vreal root = v_sqrt(v_fms(half, half, 0.25f));
    return BY_FORMAT(v_min(half + 1, root), root);
}

LANE_FN vresult acosh_log(vreal x) {
    const vreal half = v_max(0.5f, x) * 0.5f; /* so that every x under 1 has NaN for its root */
    const log_argument sum = narrow_log_split(half + acosh_half_root(half));
    const vreal s = narrow_log_quotient(sum);
    return everywhere(v_fma(sum.exponent + 1, LOG_LN2_HI, s * v_polynomial(s * s, ACOSH_POLY)));
}

/* clang-format off */
#define NARROW_ACOSH_KERNELS(X) \
    X(ACOSH, log, unary, acosh_log, NULL, 2, SEARCHED)
/* clang-format on */
