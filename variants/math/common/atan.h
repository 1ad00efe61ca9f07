/* atan(a) = atan(c) + atan(t), with t = (a - c) / (1 + a c) and c the nearest of eight anchors.
 * The first anchor is 0, where t is exact. The others have angles that need no low part, and keep t
 * so far under the result that its roundings count for little. |t| < 0.26. */
#pragma once

#include "math/lanes.h"

#include "math/common/generated/atan.h"

/* The half octave of a stretched a. The stretch keeps results just under 1/4 on the exact piece. */
LANE_FN vbits atan_piece(vreal a) {
    return v_bits(v_min(v_max(a * ATAN_INVERSE_STRETCH, 0.1875f), 2)) >> (FRACTION_BITS - 1);
}

LANE_FN vresult atan_anchors(vreal x) {
    const vreal a = v_min((real)0x1p60, v_abs(x));
    const vbits piece = atan_piece(a);
    const vreal c = v_lookup(ATAN_ANCHORS, piece);
    const vreal t = (a - c) / v_fma(a, c, 1);
    const vreal z = t * t;
    const vreal turn = v_fma(t * z, v_polynomial(z, ATAN_SERIES), t);
    return everywhere(v_flip(v_lookup(ATAN_ANGLES, piece) + turn, v_sign(x)));
}
