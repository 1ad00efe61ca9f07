/* asin, acos and atan, each by one polynomial over its whole domain. */
#pragma once

#include "math/narrow/common.h"

/* An angle over its sine is a smooth function of its cosine, from 0 to 1. */
LANE_FN vresult asin_poly(vreal x) {
    const vreal cosine = v_sqrt(v_fnma(x, x, 1));
    return everywhere(x * v_polynomial(1 - cosine, ASIN_POLY));
}

/* acos(a) = sqrt(1 - a) P(a) from 0 to 1, and acos(-a) = pi - acos(a). */
LANE_FN vresult acos_poly(vreal x) {
    const vreal a = v_abs(x);
    const vreal root = v_flip(v_sqrt(1 - a), v_sign(x));
    const vbits offset = b_shift_signed(v_bits(x), LANE_BITS - 1) & v_bits(v_splat((real)M_PI));
    return everywhere(v_fma(root, v_polynomial(a, ACOS_POLY), v_real(offset)));
}

/* atan(t) = t P(t^2) up to 1, and beyond that atan(x) = +-pi/2 + atan(-1/x). The search
 * settles the last bits of this pi/2 too. */
LANE_FN vresult atan_poly(vreal x) {
    const vmask beyond = v_gt(v_abs(x), 1);
    const vreal t = v_select(beyond, -ATAN_LIMIT[1] / x, x);
    const vreal offset = v_flip(v_keep(beyond, ATAN_LIMIT[0]), v_sign(x));
    return everywhere(v_fma(t, v_polynomial(t * t, ATAN_POLY), offset));
}
