/* erfc(a) = erfc(c) exp(v), where c is the multiple of 1/64 nearest to a = |x|. A row of the table
 * gives erfc(c), and v as a parabola in a - c. |v| < 0.17, so exp needs no reduction.
 *
 * Largest error found: 0.86 ULP at -0x1.7e79c8p-7.
 */
#pragma once

#include "math/common/erfc_core.h"

#include "math/f32/generated/erfc.h"

enum { ERFC_ANCHOR, ERFC_CONSTANT, ERFC_SLOPE, ERFC_CURVE };

LANE_FN vresult erfc_rows(vreal x) {
    const vreal shift = v_splat(ROUNDING_SHIFT / ERFC_ROWS_PER_UNIT);
    /* Compared by its bits, NaN too takes the last row. */
    const vreal shifted = v_real(b_min(v_bits(v_abs(x)), v_bits(v_splat(ERFC_LIMIT)))) + shift;
    vreal row[ROW_LENGTH];
    v_gather_row(ERFC_ROWS, (v_bits(shifted) - v_bits(shift)) * ROW_LENGTH, row);

    const vreal d = erfc_argument(x) - (shifted - shift);
    const vreal bend = v_fma(d * d, row[ERFC_CURVE], row[ERFC_CONSTANT]);
    const vreal v = v_fma(d, row[ERFC_SLOPE], bend);
    const vreal rest = v_fma(v * v, v_polynomial(v, ERFC_ROW_EXP_SERIES), bend);
    const vreal excess = v_fma(d, row[ERFC_SLOPE], rest);
    return erfc_reflect(x, v_fma(row[ERFC_ANCHOR], excess, row[ERFC_ANCHOR]));
}
