/* What asin and acos share. With a = |x| and asin(s) = s + s z P(z), z = s^2:
 *
 *     a <= 1/2:  s = a                      asin(a) = a + a z P(z)
 *     a >  1/2:  s = r/2, r = sqrt(2 - 2a)  acos(a) = r + r z P(z)
 *
 * The root r needs more than working precision, and comes from the square root instruction or
 * from an estimate. It is NaN for a > 1. */
#pragma once

#include "math/common/root_estimate.h"
#include "math/common/split_horner.h"

#include "math/common/generated/asin.h"

/* A root of `square` is r + (square - r^2) slope, for any r close to `value`. */
typedef struct {
    vreal square, value, slope;
    bool rough; /* `value` alone is not good to working precision */
} asin_root;

LANE_FN vreal asin_root_square(vreal a) { return v_fnma(a, 2, 2); }

LANE_FN asin_root asin_root_by_sqrt(vreal a, vbits sign) {
    const vreal square = asin_root_square(a);
    const vreal value = v_flip(v_sqrt(square), sign);
    const asin_root root = {square, value, rough_root_slope(value), false};
    return root;
}

#if LANES_EXTENDED
/* The tiny addend changes only a zero, whose estimate would be infinite. */
LANE_FN asin_root asin_root_by_estimate(vreal a, vbits sign) {
    const vreal square = asin_root_square(a);
    const vreal y = v_flip(v_rsqrt_estimate(square + REAL_MIN), sign);
    const vreal value = square * y;
    const asin_root root = {square, value, root_gain(y, v_fnma(value, y, 1)), true};
    return root;
}
#endif

/* The root to about an ULP, for the fast tier. */
LANE_FN vreal asin_rounded_root(asin_root root) {
    const vreal r = root.value;
    return root.rough ? v_fma(v_fnma(r, r, root.square), root.slope, r) : r;
}

LANE_FN vmask asin_needs_root(vreal a) { return v_gt(a, (real)0.5); }

/* z P(z) */
LANE_FN vreal asin_excess(vreal a) {
    const vreal z = v_min(a * a, v_fnma(a, (real)0.5, (real)0.5));
    return z * v_long_polynomial(z, ASIN_SERIES);
}
