/* e^x = 2^n e^r, where n is the whole number nearest to x / ln2, and r = x - n ln2.
 *
 * ln2 is subtracted in two words, the first of them exactly, so r is rounded only once. A
 * polynomial gives e^r. It starts with exactly 1 + r, and |r| is under 0.35, so the rounding of its
 * other terms counts for little.
 *
 * The first stage adds n to the exponent field, and leaves out results that are not normal. The
 * second clamps x to where the result has long overflowed or vanished, and its scaling by 2^n then
 * gives infinity, a subnormal number or zero by itself.
 *
 * `table` takes n to the nearest 1/16, and its fraction selects a power of two in two words. It
 * clamps r instead of x, since AVX-512 scales by any exponent.
 *
 * Largest errors in ULP, over all floats and over sampled doubles:
 *     poly   f32 0.90 at -0x1.765026p+2    f64 0.90 at -0x1.6262ae141c33cp+9
 *     table  f32 0.78 at -0x1.5da12p+6     f64 0.80 at -0x1.6235c9657f547p+9
 */
#pragma once

#include "math/common/exp_scale.h"
#include "math/shapes/staged.h"

#include "math/real/generated/exp.h"
#include "math/real/generated/exp2.h"

LANE_FN vresult exp_poly(vreal x, bool settling) {
    const vreal clamped = settling ? v_min(EXP_SATURATED, v_max(-EXP_SATURATED, x)) : x;
    const real shift = settling ? EXP_SCALING_SHIFT : ROUNDING_SHIFT;
    const vreal shifted = v_fma(clamped, EXP_LOG2_E, shift);
    const vreal y = v_polynomial(exp_reduce(clamped, shifted - shift), EXP_POLY);
    if (settling)
        return everywhere(exp_scale(y, shifted));
    return except_where(v_not_le(v_abs(x), EXP_ORDINARY),
                        v_real(v_bits(y) + (v_bits(shifted) << FRACTION_BITS)));
}

#if LANES_EXTENDED
LANE_FN vresult exp_table(vreal x) {
    const real shift = ROUNDING_SHIFT / 16;
    const vreal shifted = v_fma(x, EXP_LOG2_E, shift), n = shifted - shift;
    const vreal r = v_clamp_magnitude(exp_reduce(x, n), (real)0.5);
    const vreal hi = v_lookup(EXP2_HI, v_bits(shifted));
    const vreal excess = v_fma(r, v_polynomial(r, EXP_STEP), v_lookup(EXP2_LO, v_bits(shifted)));
    return everywhere(v_scale(v_fma(hi, excess, hi), n));
}
#endif

/* clang-format off */
#define REAL_EXP_KERNELS(X) \
    X(EXP, poly, unary_staged, exp_poly, NULL, 4, PORTABLE) \
    IF_EXTENDED(X(EXP, table, unary, exp_table, NULL, 4, 0))
/* clang-format on */
