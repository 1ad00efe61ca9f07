/* 10^x = 2^n 10^r, where n is the whole number nearest to x log2(10), and r = x - n log10(2).
 *
 * 10^r - 1 starts with r ln10, which is too large to take r's rounding error. So that term has only
 * the exact high part of r, and the low part joins the rest of the series.
 *
 * The second stage serves results that overflow or underflow, by clamping x beyond that.
 *
 * `table` takes n to the nearest 1/16, as in exp.h. r is then so small that one word serves.
 *
 * Largest errors in ULP, over all floats and over sampled doubles:
 *     poly   f32 0.94 at 0x1.698ffp+3      f64 0.92 at -0x1.eadfc479213efp+2
 *     table  f32 0.78 at -0x1.3070cap+5    f64 0.68 at -0x1.33c42a86f3367p+8
 */
#pragma once

#include "math/common/exp_core.h"
#include "math/common/vanishing.h"
#include "math/shapes/staged.h"

#include "math/real/generated/exp10.h"
#include "math/real/generated/exp2.h"

#define EXP10_ORDINARY BY_WIDTH(37.0f, 307.0)  /* up to here, 10^x and 10^-x are normal numbers */
#define EXP10_SATURATED BY_WIDTH(48.0f, 330.0) /* from here on, one overflows and one vanishes */

LANE_FN vresult exp10_poly(vreal x, bool settling) {
    const vreal clamped = settling ? v_min(EXP10_SATURATED, v_max(-EXP10_SATURATED, x)) : x;
    const vreal shifted = v_fma(clamped, EXP10_LOG2_10, EXPONENT_SHIFT);
    const vreal n = shifted - EXPONENT_SHIFT;
    const vreal hi = v_fnma(n, EXP10_LOG10_2_HI, clamped), r = v_fnma(n, EXP10_LOG10_2_LO, hi);
    const vreal tail = v_fms(r, v_polynomial(r, EXP10_TAIL), n * (EXP10_LOG10_2_LO * EXP10_LN10));
    const vreal excess = v_fma(hi, EXP10_LN10, tail);
    if (settling)
        return everywhere(vanishing_ldexp(1 + excess, n));
    const vreal power = power_of_two(shifted);
    return except_where(v_gt(v_abs(x), EXP10_ORDINARY), v_fma(power, excess, power));
}

#if LANES_EXTENDED
LANE_FN vresult exp10_table(vreal x) {
    const real shift = ROUNDING_SHIFT / 16;
    const vreal shifted = v_fma(x, EXP10_LOG2_10, shift), n = shifted - shift;
    const vreal rest = v_fnma(n, EXP10_LOG10_2_LO, v_fnma(n, EXP10_LOG10_2_HI, x));
    const vreal r = v_clamp_magnitude(rest, (real)0.25);
    const vreal hi = v_lookup(EXP2_HI, v_bits(shifted));
    const vreal excess = v_fma(r, v_polynomial(r, EXP10_STEP), v_lookup(EXP2_LO, v_bits(shifted)));
    return everywhere(v_scale(v_fma(hi, excess, hi), n));
}
#endif

/* clang-format off */
#define REAL_EXP10_KERNELS(X) \
    X(EXP10, poly, unary_staged, exp10_poly, NULL, 4, PORTABLE) \
    IF_EXTENDED(X(EXP10, table, unary, exp10_table, NULL, 4, 0))
/* clang-format on */
