/* asin(x): the series of asin_core.h up to 1/2, and pi/2 - acos(|x|) beyond. There the root is
 * split where pi/2 rounds it, so that only the last subtraction rounds at the result's scale.
 *
 * Largest errors found, in ULPs:
 *     sqrt          f32 0.71 at 0x1.10ae4cp-1    f64 0.77 at 0x1.0f023e43b2f74p-1
 *     estimate      f32 0.72 at 0x1.124756p-1    f64 0.77 at -0x1.00000008d3203p-1
 *     fastsqrt                                   f64 2.22 at -0x1.03cae7ab88d68p-1
 *     fastestimate  f32 2.35 at 0x1.002018p-1    f64 2.24 at -0x1.027b6ab024314p-1
 */
#pragma once

#include "math/common/asin_core.h"

LANE_FN vresult asin_from_root(vreal x, asin_root root) {
    const vreal a = v_abs(x);
    const vreal excess = asin_excess(a);
    const vreal head = ASIN_HALF_PI - root.value;
    const vreal r = ASIN_HALF_PI - head;
    const vreal lo = v_fms(v_fnma(r, r, root.square), root.slope, ASIN_HALF_PI_LO);
    const vmask outer = asin_needs_root(a);
    const vreal s = v_select(outer, root.rough ? r + lo : r, a);
    const vreal angle = v_fma(s, excess, v_select(outer, lo, a));
    return everywhere(v_flip(v_select(outer, head - angle, angle), v_sign(x)));
}

LANE_FN vresult asin_fast_from_root(vreal x, asin_root root) {
    const vreal a = v_abs(x);
    const vmask outer = asin_needs_root(a);
    const vreal s = v_select(outer, asin_rounded_root(root), a);
    const vreal angle = v_fma(s, asin_excess(a), s);
    return everywhere(v_flip(v_select(outer, ASIN_HALF_PI - angle, angle), v_sign(x)));
}

LANE_FN asin_root asin_sqrt_root(vreal x) { return asin_root_by_sqrt(v_abs(x), b_splat(0)); }
LANE_FN vresult asin_sqrt(vreal x) { return asin_from_root(x, asin_sqrt_root(x)); }
LANE_FN vresult asin_fast_sqrt(vreal x) { return asin_fast_from_root(x, asin_sqrt_root(x)); }

#if LANES_EXTENDED
LANE_FN asin_root asin_estimated_root(vreal x) {
    return asin_root_by_estimate(v_abs(x), b_splat(0));
}
LANE_FN vresult asin_estimate(vreal x) { return asin_from_root(x, asin_estimated_root(x)); }
LANE_FN vresult asin_fast_estimate(vreal x) {
    return asin_fast_from_root(x, asin_estimated_root(x));
}
#endif

#if LANE_BITS == 32
#include "math/f32/asin.h"
#endif

/* clang-format off */
#define REAL_ASIN_KERNELS(X) \
    X(ASIN, sqrt, unary, asin_sqrt, NULL, BY_REGISTERS(4, 2), PORTABLE) \
    IF_EXTENDED(X(ASIN, estimate, unary, asin_estimate, NULL, 4, 0)) \
    BY_WIDTH(X(ASIN, fastversine, unary, asin_fast_versine, NULL, 4, FAST), ) \
    BY_WIDTH(, X(ASIN, fastsqrt, unary, asin_fast_sqrt, NULL, BY_REGISTERS(4, 2), FAST)) \
    IF_EXTENDED(X(ASIN, fastestimate, unary, asin_fast_estimate, NULL, 4, FAST))
/* clang-format on */
