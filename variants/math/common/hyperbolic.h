/* What sinh and cosh share. With a = n ln2 + r and |r| <= ln2 / 2, each is
 *
 *     rising e^r + falling e^-r  =  (rising + falling) cosh r + (rising - falling) sinh r
 *
 * where rising = 2^n / 2 and falling = +-2^-n / 2. */
#pragma once

#include "math/common/exp_core.h"
#include "math/common/generated/hyperbolic.h"

/* (e^a + sign e^-a) / 2, for a in [0, EXP_ORDINARY] and a sign of 1 or -1. */
LANE_FN vreal hyperbolic(vreal a, real sign) {
    const vreal shifted = v_fma(a, EXP_LOG2_E, EXPONENT_SHIFT - 1);
    const exp_remainder rest = past_ln2(a, shifted - (EXPONENT_SHIFT - 1));
    const vreal rising = power_of_two(shifted);
    const vreal falling = v_real(v_bits(v_splat(sign / 4)) + v_bits(v_splat(1)) - v_bits(rising));

    /* The tangent at n ln2, and all that rounding took from it. */
    const vdouble base = dw_ordered_sum(rising, falling);
    const vreal slope = rising - falling;
    const vreal line = v_fma(slope, rest.hi, base.hi);
    const vreal lost = v_fma(rising, rest.hi, base.hi - line) + v_fnma(falling, rest.hi, base.lo);

    const vreal r2 = rest.r * rest.r;
    const vreal even = r2 * v_polynomial(r2, COSH_TAIL);
    const vreal odd = v_fma(r2 * rest.r, v_polynomial(r2, SINH_TAIL), rest.lo);
    return line + v_fma(base.hi, even, v_fma(slope, odd, lost));
}
