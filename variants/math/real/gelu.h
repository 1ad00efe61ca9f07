/* gelu(x) = x Phi(x) = max(x, 0) - a Phi(-a), where a = |x| and Phi is the normal distribution
 * function. This does not cancel in the negative tail, as 1 + erf does.
 *
 * Phi(-a) is e^(-a^2 / 2) times a factor that falls like 1 / a. For f32 and f64,
 *
 *     a Phi(-a) = 2^-n (a / 2) / (e^r H),   where a^2 / 2 = n ln2 + r and H = 1 + a + a B.
 *
 * The square is not rounded before it is reduced. B is a polynomial in (a - 4) / (a + 4), and stays
 * under 0.2, so its errors count for little. No input is rare.
 *
 * `pieces` has no division. It takes log2 Phi(-a) as a quartic in d = a - centre on each piece of
 * width 1/2. The centres are chosen so that the level and the slope there need only one word each.
 * Those two large terms are rounded to a sixteenth n, which is taken from them before any rounding.
 * A table gives 2^n, and a cubic gives 2^r for what is left of the quartic.
 *
 * Largest errors in ULP, over all floats and over sampled doubles:
 *     ratio   f32 3.39 at -0x1.81d202p+1   f64 2.29 at -0x1.186bcd178bbbep+1
 *     pieces  f32 3.14 at -0x1.ec3b82p+2
 */
#pragma once

#include "math/common/activation_exp.h"
#include "math/common/ordinary.h"
#include "math/common/pieces.h"
#include "math/common/vanishing.h"

#include "math/real/generated/gelu.h"

/* Where a^2 / 2 is DECAY_VANISHED, and where a Phi(-a) is lost beside x. */
#define GELU_VANISHED BY_WIDTH(-14.845f, -38.82)
#define GELU_SATURATED 9

#if IS_NARROW
LANE_FN vreal gelu_from_ramp(vreal ramp, vreal a) {
    const rough_exponential e = rough_exp(a * a, -0.5f, DECAY_LIFT);
    const vreal factor = v_polynomial(ordinary_quotient(a, a + GELU_POLE), GELU_TAIL);
    const vreal lifted = v_polynomial(e.r, NARROW_POWER) * (a * e.power) * factor;
    return v_fnma(lifted, DECAY_DROP, ramp);
}
#else
/* H (1 + excess). Every float has been checked without H's low word. Doubles cannot be, and without
 * it their roundings could add up to over 4 ULP. */
LANE_FN vreal gelu_denominator(vreal a, vreal excess) {
    const vreal bend = v_long_polynomial((a - GELU_POLE) / (a + GELU_POLE), GELU_BEND);
    const vreal hi = 1 + v_fma(a, bend, a);
    if (LANE_BITS == 32)
        return v_fma(hi, excess, hi);
    const vreal lo = v_fma(a, bend, a - (hi - 1));
    return hi + v_fma(hi, excess, v_fma(lo, excess, lo));
}

LANE_FN vreal gelu_from_ramp(vreal ramp, vreal a) {
    const vreal half = a * (real)0.5;
    const vreal shifted = v_fnma(half * a, EXP_LOG2_E, DECAY_SHIFT),
                minus_n = shifted - DECAY_SHIFT;
    const vreal r = v_fma(minus_n, GELU_LN2_LO, v_fma(half, a, minus_n * GELU_LN2_HI));
    const vreal lifted = half / gelu_denominator(a, exp_curve(r, r)) * power_of_two(shifted);
    return v_fnma(lifted, DECAY_DROP, ramp);
}
#endif

LANE_FN vresult gelu_ratio(vreal x) {
    const vreal a = IS_NARROW ? v_min(-GELU_VANISHED, v_abs(x))
                              : v_abs(held_between(GELU_VANISHED, x, GELU_SATURATED));
    return everywhere(gelu_from_ramp(v_max((real)-0.0, x), a));
}

#if LANES_EXTENDED && PRECISION == FLT_MANT_DIG
#include "math/real/generated/gelu_pieces.h"

LANE_FN vresult gelu_pieces(vreal x) {
    const vreal a = v_min_magnitude(x, 15.5f); /* the ramp keeps a NaN */
    const vbits piece = v_bits(a + ROUNDING_SHIFT / 2);
    const vreal d = a - v_lookup(GELU_CENTRES, piece);
    const vreal level = v_lookup(GELU_PIECES[0], piece), slope = v_lookup(GELU_PIECES[1], piece);
    const vreal bend = horner_in_piece(d, piece, GELU_PIECES + 2, COUNT_OF(GELU_PIECES) - 2);

    const real shift = ROUNDING_SHIFT / 16 + GELU_LIFT;
    const vreal shifted = v_fma(slope, d, level) + shift, n = shifted - shift;
    const vreal r = v_fma(bend, vanishing_product(d, d), v_fma(slope, d, level - n));
    const vbits entry = v_bits(v_lookup(GELU_SIXTEENTHS, v_bits(shifted)));
    const vreal lifted = v_real(entry + (v_bits(shifted) << (FRACTION_BITS - 4)));
    return everywhere(v_fnma(a * lifted, v_polynomial(r, GELU_POWER), v_max(-0.0f, x)));
}
#define IF_GELU_PIECES(row) row
#else
#define IF_GELU_PIECES(row)
#endif

/* clang-format off */
#define REAL_GELU_KERNELS(X) \
    X(GELU, ratio, unary, gelu_ratio, NULL, BY_REGISTERS(3, 2), PORTABLE | QUICK_ROUNDING | TABULATED) \
    IF_GELU_PIECES(X(GELU, pieces, unary, gelu_pieces, NULL, 4, 0))
/* clang-format on */
