/* 1/sqrt(x) from a 12-bit estimate y, and the series of y / sqrt(1 - e) in e = 1 - x y^2.
 * The estimate, and so the result, differs between CPUs: the errors below are Zen 3's. Any estimate
 * within its bound gives under 0.87 ULP, and under 3.4 in the fast tier.
 *
 * Largest errors found, in ULPs:
 *     coarse      0.85 at 0x1.ff59dp-128
 *     fastcoarse  1.98 at 0x1.030602p-126
 */
#pragma once

#include "math/common/rsqrt.h"

#ifdef LANES_COARSE_RSQRT
/* Rare lanes have x or y under 2^-63, so that y^2 might leave the normal range. */
LANE_FN vresult rsqrt_coarse(vreal x) {
    const vreal y = v_coarse_rsqrt(x);
    const vreal e = v_fnma(x, y * y, 1);
    const vbits top_of_exponent = b_min(v_bits(x), v_bits(y)) & 0x60000000u;
    return except_where(b_eq(top_of_exponent, 0u), v_fma(y * e, v_fma(e, 0.375f, 0.5f), y));
}

/* One Newton step, which would always fall short but for the ULP added to its 1/2. Only 0 and the
 * infinities equal their own halves. */
LANE_FN vresult rsqrt_fast_coarse(vreal x) {
    const vreal y = v_coarse_rsqrt(x), half = y * 0.5f;
    return except_where(v_eq(half, y), v_fma(y, v_fnma(x * y, half, 0x1.000002p-1f), y));
}
#endif
