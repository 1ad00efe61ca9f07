/* sqrt and reciprocal, correctly rounded. Each is one instruction, but the divider that runs it is
 * slow, and leaves the multipliers idle. So on AVX-512 these take every other vector.
 *
 * They refine a 14-bit estimate to an r that is just under the result in magnitude. The residual of
 * r is then positive, and gives a correction that is a little too small. The same residual, raised
 * by a small margin, gives one that is too large. Where both round to one number, so does the exact
 * result. The few other lanes, under one in 100,000, are left to the divider. So are zeros,
 * infinities and overflow, which all make NaN. Nothing depends on the estimate's bits, only on its
 * bound.
 *
 * bf16 and f16 round twice, which changes no result, as arithmetic.h explains. */
#pragma once

#include "math/shapes/staged.h"

#define SQRT_IN_TURNS (LANES_EXTENDED && !IS_NARROW)
#define RECIPROCAL_IN_TURNS (LANES_EXTENDED && LANE_BITS == 64) /* floats wait for the cache */

/* r is aimed too low by this share, which is more than all its errors together. So it falls short
 * by under twice that, and the margin, in units of the residual's last place, is 8 times that. */
#define SHORTFALL BY_WIDTH(0x1p-23f, 0x1p-40)
#define MARGIN_IN_PLACES BY_WIDTH(16, 65536)

#if LANES_EXTENDED
/* r + (target - r factor) slope. Rounding the residual down keeps the true one within the margin,
 * even if it underflows. */
LANE_FN vresult corrected(vreal r, vreal target, vreal factor, vreal slope) {
    const vreal residual = v_fnma_rounding(r, factor, target, TOWARD_ZERO);
    const vreal raised = v_real(v_bits(residual) + MARGIN_IN_PLACES);
    const vreal result = v_fma(residual, slope, r);
    return except_where(v_ne(result, v_fma(raised, slope, r)), result);
}
#endif

/* With x y^2 = 1 - 2e, sqrt x = x y (1 + e + 3 e^2 / 2 + ...), and its slope is y/2 times the same
 * series. */
LANE_FN vresult sqrt_ieee(vreal x, bool dividing) {
#if SQRT_IN_TURNS
    if (!dividing) {
        const vreal y = v_rsqrt_estimate(x), guess = x * y;
        const vreal half_y = v_real(v_bits(y) - ((ubits)1 << FRACTION_BITS));
        const vreal e = v_fnma(guess, half_y, (real)0.5 - SHORTFALL);
        const vreal gain = BY_WIDTH(e, e * v_fma(e, 1.5, 1)), r = v_fma(guess, gain, guess);
        return corrected(r, x, r, v_fma(half_y, gain, half_y));
    }
#endif
    (void)dividing;
    return everywhere(v_sqrt(x));
}

/* With x y = 1 - e, 1/x = y (1 + e + e^2 + ...). */
LANE_FN vresult reciprocal_ieee(vreal x, bool dividing) {
#if RECIPROCAL_IN_TURNS
    if (!dividing) {
        const vreal y = v_reciprocal_estimate(x), e = v_fnma(x, y, 1 - SHORTFALL);
        const vreal r = v_fma(y, v_fma(e, e, e), y);
        return corrected(r, v_splat(1.0), x, r);
    }
#endif
    (void)dividing;
    return everywhere(1 / x);
}

/* No reciprocal or root of a bf16 is a tie, so those may round quickly. */
/* clang-format off */
#define REAL_RECIPROCAL_KERNELS(X) \
    X(RECIPROCAL, ieee, unary_in_turns, reciprocal_ieee, NULL, 2, PORTABLE | QUICK_ROUNDING)
#define REAL_SQRT_KERNELS(X) \
    X(SQRT, ieee, unary_in_turns, sqrt_ieee, NULL, 2, PORTABLE | QUICK_ROUNDING | DEEP)
/* clang-format on */
