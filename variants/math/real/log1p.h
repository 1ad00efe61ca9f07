/* log(1 + x) = k ln2 + log(1 + f), where 1 + x = 2^k (1 + f), and 1 + f lies between 3/4 and 3/2.
 *
 * The rounded sum 1 + x serves only to choose k. f is computed as 2^-k x - (1 - 2^-k), which is x
 * itself where k is 0. With these bounds on 1 + f it is exact for other k too, until the logarithm
 * is so large that the error is lost. The one exception is the number just under 1/2, whose sum
 * with 1 rounds up to 3/2; its result is within the bound all the same.
 *
 * log(1 + f) is as in common/log_core.h, with a series for the wider range. Terms are subtracted
 * rather than added, which keeps the sign of a zero. No input is rare.
 *
 * Largest errors in ULP, over all floats and over sampled doubles:
 *     f32 0.97 at -0x1.6ff8ccp-2    f64 0.77 at -0x1.40b61b5cf28c9p-1
 */
#pragma once

#include "math/common/log_scaling.h"
#include "math/common/vanishing.h"

#include "math/real/generated/log1p.h"

/* y, mended where the sum is not a positive finite number. y is NaN where the sum is +infinity. */
LANE_FN vreal log1p_with_specials(vreal y, vreal sum) {
#if LANES_EXTENDED
    return v_fix_specials(y, sum,
                          FIX(ON_ZERO, GIVE_MINUS_INFINITY) | FIX(ON_INFINITY, GIVE_INFINITY) |
                              FIX(ON_NEGATIVE, GIVE_NAN) | FIX(ON_MINUS_INFINITY, GIVE_NAN));
#else
    return with_log_of_zero(v_select_by_sign(sum, REAL_NAN, v_min(y, sum)), sum);
#endif
}

/* log(1 + f) - minus_k ln2 */
LANE_FN vreal log1p_of_parts(vreal f, vreal minus_k) {
    const vreal s = f / (2 + f), square = vanishing_product(s, s),
                series = v_polynomial(square, LOG1P_SERIES);
#if LANE_BITS == 32
    return v_fnma(minus_k, LOG_LN2_HI, v_fnma(s, v_fnma(square, series, f), f));
#else
    /* Doubles need ln2's second word. To make room for one more rounding, they give s a second word
     * too: 2s is too large by the division's excess times 1 - s. */
    const vreal excess = v_fma(s, f, v_fms(s, 2, f));
    const vreal minus_tail = v_fnma(s, v_fma(square, series, excess), excess);
    return v_fnma(minus_k, LOG_LN2_HI, v_fms(s, 2, v_fma(minus_k, LOG_LN2_LO, minus_tail)));
#endif
}

LANE_FN vresult log1p_poly(vreal x) {
    const vreal sum = 1 + x;
    const log_scaling by = log_scaling_of(sum, (real)0.75);
    const vreal f = v_fms(x, by.factor, 1 - by.factor);
    return everywhere(log1p_with_specials(log1p_of_parts(f, by.exponent), sum));
}

/* clang-format off */
#define REAL_LOG1P_KERNELS(X) \
    X(LOG1P, poly, unary, log1p_poly, NULL, 4, PORTABLE | QUICK_ROUNDING | TABULATED | BY_WIDTH(0, DEEP))
/* clang-format on */
