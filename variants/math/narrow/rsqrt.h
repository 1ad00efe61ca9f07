/* rsqrt. It needs no search: these algorithms err by under 1.5 ULPs of f32, and no exact result
 * lies within 2.9 of a rounding boundary of f16, or 44 of one of bf16. */
#pragma once

#include "math/lanes.h"

LANE_FN vresult rsqrt_divide(vreal x) { return everywhere(1 / v_sqrt(x)); }

#if LANES_EXTENDED
/* One step of Newton's method. It would make NaN of 0 and infinity, whose estimates are exact. */
LANE_FN vresult rsqrt_newton(vreal x) {
    const vreal estimate = v_rsqrt_estimate(x);
    const vreal error = v_fnma(x * estimate, estimate, 1);
    const vreal y = v_fma(0.5f * estimate, error, estimate);
    return everywhere(v_select(v_is_nan(error), estimate, y));
}
#endif
