/* The last step of e^x = 2^n e^r, for results that may overflow or underflow. */
#pragma once

#include "math/common/exp_core.h"
#include "math/common/vanishing.h"

/* From here on e^x has long overflowed, and e^-x has vanished. */
#define EXP_SATURATED BY_WIDTH(128.0f, 1024.0)

/* Adding this rounds to an integer n, and leaves the sum of two biased exponents in the low bits.
 */
#define EXP_SCALING_SHIFT (ROUNDING_SHIFT + 2 * EXPONENT_BIAS)

/* v_ldexp(y, n), where `shifted` is n + EXP_SCALING_SHIFT and |n| is under 1.45 EXP_SATURATED. An
 * ISA with no instruction for it takes two factors, and one of those need only depend on n's sign.
 */
LANE_FN vreal exp_scale(vreal y, vreal shifted) {
    const vreal n = shifted - EXP_SCALING_SHIFT;
    if (LANES_EXTENDED)
        return v_ldexp(y, n);
    const real far = BY_WIDTH(0x1p64f, 0x1p512);
    const vreal last = v_select_by_sign(n, 1 / far, far);
    return vanishing_product(y * v_real((v_bits(shifted) << FRACTION_BITS) - v_bits(last)), last);
}
