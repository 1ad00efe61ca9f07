/* erfc(a) = exp(-a^2) G(a) / sqrt(pi) for a = |x|, and erfc(-a) = 2 - erfc(a). Both algorithms
 * compute the bulk of G and of a^2 exactly, and leave only a small remainder to a polynomial. */
#pragma once

#include "math/common/erfc_exp.h"

#include "math/common/generated/erfc.h"

/* Adding this rounds a so far that its square is exact. */
#define ERFC_SPLIT_SHIFT (ROUNDING_SHIFT * BY_WIDTH(0x1p-8f, 0x1p-20))

LANE_FN vreal erfc_argument(vreal x) { return v_min(ERFC_LIMIT, v_abs(x)); }

/* From 2^64 erfc(|x|). Half a sign bit is the bits of 2. */
LANE_FN vresult erfc_reflect(vreal x, vreal scaled) {
    const vbits sign = v_sign(x);
    return everywhere(v_fma(scaled, v_flip(v_splat(ERFC_UNSCALE), sign), v_real(sign >> 1)));
}

/* G(a) = (a + N0 + R(t)) / (a^2 + D1 a + D0), with t = POLE / (a + POLE) - MIDDLE. Numerator and
 * denominator are each an exact part, from the top bits of a, and a small rest. */
LANE_FN vresult erfc_ratio(vreal x) {
    const vreal a = erfc_argument(x);
    const vreal hi = (a + ERFC_SPLIT_SHIFT) - ERFC_SPLIT_SHIFT, lo = a - hi;
    const vreal square = hi * hi, square_rest = lo * (a + hi);

    const erfc_steps k = erfc_steps_near(-(square + square_rest));
    const vreal r = (erfc_residue(k) - square_rest) - v_fma(k.count, ERFC_STEP_HI, square);

    const vreal t = ERFC_POLE / (a + ERFC_POLE) - ERFC_MIDDLE;
    const vreal top = hi + ERFC_N0, remainder = lo + v_polynomial(t, ERFC_REMAINDER);
    const vreal top_rest = v_fma(top + remainder, erfc_excess(r), remainder);
    const vreal bottom = v_fma(hi, ERFC_D1, square + ERFC_D0);
    const vreal bottom_rest = v_fma(lo, ERFC_D1, square_rest);

    const vreal inverse = 1 / (bottom + bottom_rest);
    const vreal quotient = (top + top_rest) * inverse;
    const vreal left = v_fnma(quotient, bottom_rest, v_fnma(quotient, bottom, top) + top_rest);
    const vreal power = erfc_power(k);
    return erfc_reflect(x, v_fma(quotient, power, left * (inverse * power)));
}

#if LANES_EXTENDED
LANE_FN vreal erfc_piece_remainder(vreal a, vbits piece) {
    const vreal d = a - v_lookup(ERFC_CENTERS, piece);
    vreal sum = v_lookup(ERFC_PIECES[COUNT_OF(ERFC_PIECES) - 1], piece);
    UNROLLED for (int i = COUNT_OF(ERFC_PIECES) - 2; i >= 0; i--) {
        sum = v_fma(sum, d, v_lookup(ERFC_PIECES[i], piece));
    }
    return sum;
}

/* On each of 32 pieces (16 for f64), log G(a) - a^2 = intercept + a (slope - a) + Q(a - center). */
LANE_FN vresult erfc_pieces(vreal x) {
    const vreal a = erfc_argument(x);
    const vbits piece = v_bits(a + ERFC_PIECE_OFFSET) >> (FRACTION_BITS - ERFC_PIECE_BITS);
    const vreal intercept = v_lookup(ERFC_INTERCEPTS, piece), slope = v_lookup(ERFC_SLOPES, piece);
    const vreal gap = slope - a, gap_lo = (slope - gap) - a;

    const erfc_steps k = erfc_steps_near(v_fma(a, gap, intercept));
    const vreal bulk = v_fma(a, gap, v_fnma(k.count, ERFC_STEP_HI, intercept));
    const vreal rest = v_fma(a, gap_lo, erfc_residue(k)) + erfc_piece_remainder(a, piece);
    const vreal power = erfc_power(k);
    return erfc_reflect(x, v_fma(power, erfc_excess(bulk + rest), power));
}
#endif
