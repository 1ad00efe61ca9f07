/* erfc on f64 where a lookup among 16 pieces is dear. G of common/erfc.h is one ratio up to 27.25:
 *
 *     G(a) = (a + N0 + R(t)) / (a^2 + D1 a + D0),    t = POLE / (a + POLE) - MIDDLE
 *
 * Numerator and denominator are each an exact part, from the top bits of a, and a small rest.
 *
 * ERRORS
 */
#pragma once

#include "math/common/erfc.h"

#include "math/f64/generated/erfc_ratio.h"

/* Adding this rounds to a multiple of 2^-20, whose square is exact. */
#define ERFC_SPLIT_SHIFT (ROUNDING_SHIFT * 0x1p-20)

LANE_FN vresult erfc_ratio(vreal x) {
    const vreal a = erfc_argument(x);
    const vreal t = ERFC_POLE / (a + ERFC_POLE) - ERFC_MIDDLE;
    const vreal hi = (a + ERFC_SPLIT_SHIFT) - ERFC_SPLIT_SHIFT, lo = a - hi;
    const vreal square = hi * hi, square_rest = lo * (a + hi);

    const erfc_steps k = erfc_steps_near(-square);
    const vreal r = (erfc_residue(k) - square_rest) - v_fma(k.count, ERFC_STEP_HI, square);

    const vreal bottom = v_fma(hi, ERFC_D1, square + ERFC_D0);
    const vreal bottom_rest = v_fma(lo, ERFC_D1, square_rest);
    const vreal top = hi + ERFC_N0, remainder = lo + v_long_polynomial(t, ERFC_REMAINDER);
    const vreal top_rest = v_fma(top + remainder, erfc_excess(r), remainder);

    const vreal inverse = 1 / (bottom + bottom_rest);
    const vreal quotient = (top + top_rest) * inverse;
    const vreal left = v_fnma(quotient, bottom_rest, v_fnma(quotient, bottom, top) + top_rest);
    const vreal power = erfc_power(k);
    return erfc_reflect(x, v_fma(quotient, power, left * (inverse * power)));
}
