/* acosh x = log(x + sqrt(x^2 - 1)).
 *
 * The root gets a second word from what its square misses of x^2 - 1, so the sum keeps all of its
 * distance from 1. common/log_of_sum.h takes the logarithm. No input is rare.
 *
 * Largest errors in ULP, over all floats and over sampled doubles:
 *     f32 0.91 at 0x1.1a8b14p+0     f64 0.84 at 0x1.1b56a8a9726d1p+0
 */
#pragma once

#include "math/common/log_of_sum.h"

LANE_FN vresult acosh_log(vreal x) {
    x = v_max((real)0.5, x); /* so that every x under 1 has NaN for its root */
    const vdouble square = dw_product(x, x);
    const vreal root = v_sqrt(v_fms(x, x, 1));
    const vreal missing = v_fnma(root, root, square.hi - 1) + square.lo;
    vdouble sum = dw_ordered_sum(x, root);
    sum.lo = v_fma(missing, half_inverse_by_bits(root), sum.lo);
    return everywhere(log_of_root_sum(sum, x));
}

/* clang-format off */
#define REAL_ACOSH_KERNELS(X) \
    X(ACOSH, log, unary, acosh_log, NULL, BY_REGISTERS(4, 2), PORTABLE | DEEP)
/* clang-format on */
