/* erfc(a) = exp(-a^2) G(a) / sqrt(pi) for a = |x|, and erfc(-a) = 2 - erfc(a). The range, up to
 * 10.125 (27.25 for f64), is cut into 8 (16) pieces. On each
 *
 *     log G(a) - a^2 = intercept + a (slope - a) + Q(a - center)
 *
 * The first two terms are summed exactly, and Q, of degree 6 (13), is too small to need it. This
 * suits ISAs on which each lookup is one instruction.
 *
 * Largest errors found, in ULPs:
 *     pieces  f32 0.82 at -0x1.d429a8p-9   f64 0.81 at -0x1.ffffffed38ecp-24
 */
#pragma once

#include "math/common/erfc_core.h"
#include "math/common/erfc_exp.h"

#include "math/common/generated/erfc_pieces.h"

enum { ERFC_CENTER_ROW, ERFC_SLOPE_ROW, ERFC_INTERCEPT_ROW, ERFC_Q_ROWS };

/* Every second row of the table from `first` on, as a polynomial in x. */
LANE_FN vreal erfc_alternate_rows(vbits piece, vreal x, int first) {
    const int last = first + (COUNT_OF(ERFC_PIECES) - 1 - first) / 2 * 2;
    vreal sum = v_lookup(ERFC_PIECES[last], piece);
    UNROLLED for (int row = last - 2; row >= first; row -= 2) {
        sum = v_fma(sum, x, v_lookup(ERFC_PIECES[row], piece));
    }
    return sum;
}

LANE_FN vreal erfc_q(vbits piece, vreal a) {
    const vreal d = a - v_lookup(ERFC_PIECES[ERFC_CENTER_ROW], piece);
    const vreal even = erfc_alternate_rows(piece, d * d, ERFC_Q_ROWS);
    const vreal odd = erfc_alternate_rows(piece, d * d, ERFC_Q_ROWS + 1);
    return v_fma(odd, d, even);
}

LANE_FN vresult erfc_pieces(vreal x) {
    const vreal a = erfc_argument(x);
    const vbits piece = v_bits(a + ERFC_PIECE_OFFSET) >> (FRACTION_BITS - ERFC_PIECE_BITS);
    const vreal intercept = v_lookup(ERFC_PIECES[ERFC_INTERCEPT_ROW], piece);
    const vreal slope = v_lookup(ERFC_PIECES[ERFC_SLOPE_ROW], piece);
    const vreal gap = slope - a, gap_lo = (slope - gap) - a;

    const erfc_steps k = erfc_steps_near(v_fma(a, gap, intercept));
    const vreal bulk = v_fma(a, gap, v_fnma(k.count, ERFC_STEP_HI, intercept));
    const vreal rest = v_fma(a, gap_lo, erfc_residue(k)) + erfc_q(piece, a);
    const vreal power = erfc_power(k);
    return erfc_reflect(x, v_fma(power, erfc_excess(bulk + rest), power));
}
