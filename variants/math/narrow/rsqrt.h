/* rsqrt, without the divider. */
#pragma once

#include "math/lanes.h"

/* Halving the bits of x gives a seed s with x s^2 between 3/4 and 27/32. Then
 * rsqrt(x) = s / sqrt(x s^2), and so short an interval needs only a short polynomial. */
LANE_FN vresult rsqrt_poly(vreal x) {
    const vreal seed = v_real(0x5f200000 - (v_bits(x) >> 1));
    const vreal off_centre = v_fms(x * seed, seed, 51.0f / 64);
    return except_where(v_lt(v_min(seed, x), 0x1p-62f),
                        seed * v_polynomial(off_centre, RSQRT_POLY));
}

/* Zeros, negative numbers, infinity and both ends of bf16's range. The error is under 1.5 ULPs of
 * f32, and no exact result lies within 2.9 of a rounding boundary of f16, or 44 of one of bf16. */
RARE_FN vreal rsqrt_rare(vreal x) { return 1 / v_sqrt(x); }

#if LANES_EXTENDED
/* One step of Newton's method is as close. It would make NaN of 0 and infinity, whose estimates
 * are exact. */
LANE_FN vresult rsqrt_newton(vreal x) {
    const vreal estimate = v_rsqrt_estimate(x);
    const vreal error = v_fnma(x * estimate, estimate, 1);
    const vreal y = v_fma(0.5f * estimate, error, estimate);
    return everywhere(v_select(v_is_nan(error), estimate, y));
}
#endif
