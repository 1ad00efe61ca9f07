/* cosh(x) = (2^n e^r + 2^-n e^-r) / 2, where |x| = n ln2 + r.
 *
 * poly:  n is the nearest integer (see hyperbolic.h).
 * table: n is a multiple of 1/32 (f32) or 1/16 (f64), whose fraction selects both powers.
 */
#pragma once

#include "math/common/hyperbolic.h"

#include "math/common/generated/cosh.h"

LANE_FN vresult cosh_poly(vreal x) {
    const vreal a = v_abs(x);
    return except_where(v_gt(a, EXP_ORDINARY), hyperbolic(a, 1));
}

RARE_FN vreal cosh_rare(vreal x) { return exp_large(v_abs(x), -1); }

#if LANES_EXTENDED
/* n rounds down, so `rising` is finite for every finite result and no lane is rare. */
LANE_FN vresult cosh_table(vreal x) {
    const real shift = ROUNDING_SHIFT / COUNT_OF(COSH_RISING);
    const vreal a = v_min(COSH_CLAMP, v_abs(x));
    const vreal shifted = v_fma_rounding(a, COSH_LOG2_E, shift, DOWNWARD);
    const vreal n = shifted - shift;
    const vreal rising = v_scale(v_lookup(COSH_RISING, v_bits(shifted)), n);
    const vreal falling = v_scale(v_lookup(COSH_FALLING, v_bits(shifted)), shift - shifted);

    const vreal r = past_ln2(a, n).r, r2 = r * r;
    const vreal excess = v_lookup(COSH_EXCESS, v_bits(shifted));
    const vreal even = v_fma(r2, v_polynomial(r2, COSH_EVEN), excess);
    const vreal odd = v_polynomial(r2, COSH_ODD);
    const vreal lesser_half = v_fma(falling, v_fnma(r, odd, even), falling);
    return everywhere(rising + v_fma(rising, v_fma(r, odd, even), lesser_half));
}
#endif
