/* erfc(a) = erfc(c) - |erfc'(c)| d M, where c is the multiple of 1/128 nearest to a = |x|, and
 * d = a - c. M is the mean of exp(c^2 - t^2) from c to a, and with v = a^2 - c^2 and q = d^2 that
 * of
 *
 *     exp(-v s) exp(q s (1 - s)),  for s in [0, 1].
 *
 * The first factor decays and the second bulges. |v| < 0.22.
 */
#pragma once

#include "math/common/erfc_core.h"
#include "math/common/split_horner.h"

#include "math/f64/generated/erfc.h"

/* The rate is |erfc'(c)| / erfc(c) - 2c. Its bits under 2^-48 matter little, and hold instead 16
 * times the anchor's relative rounding error, which keeps a row to two numbers. */
enum { ERFC_ANCHOR, ERFC_RATE };

LANE_FN vreal erfc_anchor_error(vreal rate) {
    const real shift = ROUNDING_SHIFT * 0x1p-48;
    return (rate - ((rate + shift) - shift)) / 16;
}

LANE_FN vresult erfc_rows(vreal x) {
    const vreal shift = v_splat(ROUNDING_SHIFT / ERFC_ROWS_PER_UNIT);
    const vreal shifted = v_min(v_abs(x), ERFC_LIMIT) + shift; /* NaN takes the last row */
    vreal row[ROW_LENGTH];
    v_gather_row(ERFC_ROWS, (v_bits(shifted) - v_bits(shift)) * ROW_LENGTH, row);

    const vreal c = shifted - shift, d = erfc_argument(x) - c;
    const vreal q = d * d, v = v_fma(c + c, d, q);
    const vreal bulge =
        v_fma(q, v_polynomial(v * v, ERFC_SECOND_BULGE), v_polynomial(v * v, ERFC_BULGE));

    /* The relative fall is 2 c d, which is left unrounded, and lesser terms. */
    const vreal by_rate = row[ERFC_RATE] * d;
    const vreal bulged = v_fma(v_fma(c + c, d, by_rate), q * bulge, by_rate);
    const vreal lesser = v_fma(v_fma(c + c, d, bulged), v * v_long_polynomial(v, ERFC_DECAY),
                               bulged - erfc_anchor_error(row[ERFC_RATE]));
    const vreal fall = v_fma(c + c, d, lesser);
    return erfc_reflect(x, v_fnma(row[ERFC_ANCHOR], fall, row[ERFC_ANCHOR]));
}
