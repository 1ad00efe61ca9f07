/* erfc(a) = erfc(c) - |erfc'(c)| d M, where c is the multiple of 1/128 nearest to a = |x|, and
 * d = a - c. M is the mean of exp(c^2 - t^2) from c to a, and with v = a^2 - c^2 and q = d^2 that
 * of
 *
 *     exp(-v s) exp(q s (1 - s)),  for s in [0, 1].
 *
 * The first factor decays and the second bulges. |v| < 0.22.
 *
 * Largest errors found, in ULPs:
 *     rows      0.80 at -0x1.d0aa08543a54p-4
 *     fastrows  1.73 at 0x1.538f29f3eccc1p+4
 */
#pragma once

#include "math/common/erfc_core.h"
#include "math/common/split_horner.h"

#include "math/f64/generated/erfc.h"

/* The rate is |erfc'(c)| / erfc(c) - 2c. Its bits under 2^-48 matter little, and hold instead 16
 * times the anchor's relative rounding error, which keeps a row to two numbers. */
enum { ERFC_ANCHOR, ERFC_RATE };

typedef struct {
    vreal row[ROW_LENGTH];
    vreal twice_c, d;
    vreal mean_excess; /* M - 1 */
} erfc_step;

LANE_FN vreal erfc_mean_excess(vreal v, vreal q) {
    const vreal decay = v * v_paired_polynomial(v, ERFC_DECAY);
    const vreal bulge =
        v_fma(q, v_polynomial(v * v, ERFC_SECOND_BULGE), v_polynomial(v * v, ERFC_BULGE));
    return v_fma(q * bulge, 1 + decay, decay);
}

LANE_FN erfc_step erfc_step_to(vreal x) {
    const vreal shift = v_splat(ROUNDING_SHIFT / ERFC_ROWS_PER_UNIT);
    const vreal shifted = v_min(v_abs(x), ERFC_LIMIT) + shift; /* NaN takes the last row */
    const vreal a = erfc_argument(x), c = shifted - shift;
    erfc_step step;
    v_gather_row(ERFC_ROWS, (v_bits(shifted) - v_bits(shift)) * ROW_LENGTH, step.row);
    step.twice_c = c + c;
    step.d = a - c;
    step.mean_excess = erfc_mean_excess((a + c) * step.d, step.d * step.d);
    return step;
}

/* The anchor falls by (2c + rate) d M of itself. The leading 2 c d is added last, unrounded. */
LANE_FN vresult erfc_rows(vreal x) {
    const erfc_step step = erfc_step_to(x);
    const vreal anchor = step.row[ERFC_ANCHOR], rate = step.row[ERFC_RATE];
    const real shift = ROUNDING_SHIFT * 0x1p-48;
    const vreal low_bits = rate - ((rate + shift) - shift);
    const vreal by_rate = rate * step.d;
    const vreal lesser = v_fma(v_fma(step.twice_c, step.d, by_rate), step.mean_excess,
                               v_fnma(low_bits, 1.0 / 16, by_rate));
    return erfc_reflect(x, v_fnma(anchor, v_fma(step.twice_c, step.d, lesser), anchor));
}

LANE_FN vresult erfc_fast_rows(vreal x) {
    const erfc_step step = erfc_step_to(x);
    const vreal anchor = step.row[ERFC_ANCHOR];
    const vreal tangent = (step.twice_c + step.row[ERFC_RATE]) * step.d;
    return erfc_reflect(x, v_fnma(anchor, v_fma(tangent, step.mean_excess, tangent), anchor));
}
