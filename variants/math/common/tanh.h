/* With |x| = n ln2 / 2 + r and |r| <= ln2 / 4, the addition formula gives
 *
 *     tanh |x| = (minus + plus tanh r) / (plus + minus tanh r),  where plus, minus = 1 +- 2^-n.
 *
 * A first quotient is cut so short that its residual is all but exact, and then corrected.
 * `divide` and `estimate` differ only in how they invert the denominator.
 */
#pragma once

#include "math/common/exp_core.h"
#include "math/common/generated/tanh.h"

#define TANH_SATURATED BY_WIDTH(10.0f, 20.0) /* from here up, the result rounds to 1 */
#define TANH_CUT_BITS ((ubits)0x3f)

/* `invert` needs a relative error under 2^-14 (f32) or 2^-28 (f64). */
LANE_FN vreal tanh_with(vreal x, vreal (*invert)(vreal)) {
    const vreal a = v_min(TANH_SATURATED, v_abs(x));
    const vreal shifted = v_fnma(a, TANH_PER_STEP, EXPONENT_SHIFT);
    const vreal minus_n = shifted - EXPONENT_SHIFT;
    const vreal r = v_fma(minus_n, TANH_STEP_HI, a), r2 = r * r;
    const vreal series = v_polynomial(r2, TANH_TAIL);
    /* tanh r - r. In f32, the step's own rounding is too small to matter. */
    const vreal tail = BY_WIDTH(r2 * r * series, v_fma(r2 * r, series, minus_n * TANH_STEP_LO));

    /* Where `plus` rounds, `minus` follows it: their difference is what matters there. */
    const vreal plus = 1 + power_of_two(shifted);
    const vreal minus = v_fnma(2, power_of_two(shifted), plus);

    const vreal inverse = invert(v_fma(minus, r + tail, plus));
    const vreal rough = v_real(v_bits(v_fma(plus, r + tail, minus) * inverse) & ~TANH_CUT_BITS);
    const vreal weight = v_fnma(rough, minus, plus);
    const vreal residual = v_fma(tail, weight, v_fma(r, weight, v_fnma(rough, plus, minus)));
    return v_flip(v_fma(residual, inverse, rough), v_sign(x));
}

LANE_FN vreal inverse_by_division(vreal x) { return 1 / x; }
LANE_FN vresult tanh_divide(vreal x) { return everywhere(tanh_with(x, inverse_by_division)); }

#if LANES_EXTENDED
LANE_FN vreal inverse_by_estimate(vreal x) {
    const vreal estimate = v_reciprocal_estimate(x);
    return BY_WIDTH(estimate, v_fma(v_fnma(x, estimate, 1), estimate, estimate));
}

LANE_FN vresult tanh_estimate(vreal x) { return everywhere(tanh_with(x, inverse_by_estimate)); }
#endif
