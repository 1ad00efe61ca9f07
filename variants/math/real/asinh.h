/* asinh x = log(x + sqrt(x^2 + 1)) for x >= 0, and the function is odd.
 *
 * The root gets a second word from what its square misses of x^2 + 1, so the sum keeps all of a
 * small x. common/log_of_sum.h takes the logarithm. No input is rare.
 *
 * Largest errors in ULP, over all floats and over sampled doubles:
 *     f32 0.96 at 0x1.00a2fep-1     f64 0.89 at 0x1.08fcf1f19ed6p-1
 */
#pragma once

#include "math/common/log_of_sum.h"

LANE_FN vresult asinh_log(vreal x) {
    const vreal size = v_abs(x), radicand = v_fma(x, x, 1), root = v_sqrt(radicand);
    const vreal missing = v_fnma(root, root, radicand) + v_fma(x, x, 1 - radicand);
    vdouble sum = dw_ordered_sum(root, size);
    sum.lo = v_fma(missing, half_inverse_by_bits(root), sum.lo);
    return everywhere(v_flip(log_of_root_sum(sum, size), v_sign(x)));
}

/* clang-format off */
#define REAL_ASINH_KERNELS(X) \
    X(ASINH, log, unary, asinh_log, NULL, BY_REGISTERS(4, 2), PORTABLE | DEEP)
/* clang-format on */
