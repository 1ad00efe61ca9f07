/* |z| = sqrt(a max(a, 2b) + min(b, a - b)^2), a being the larger part and b the smaller.
 *
 * Where b > a/2 this is 2ab + (a - b)^2, with a - b exact. So the one square that is rounded is at
 * most a fifth of the sum, which keeps the error under 0.95 ULP with no compensation.
 *
 * Largest errors seen:
 *     c64   0.87 ULP in abs(0x1.5b8e78p-127-0x1.2d2e3cp-127i)
 *     c128  0.87 ULP in abs(-0x0.acedf0e2e73a8p-1022+0x0.5a50dcb20840fp-1022i) */
#pragma once

#include "math/complex/vcomplex.h"

/* Squares are safe from the inverse of this up to this. */
#define ABS_LIMIT BY_WIDTH(0x1p48f, 0x1p480)
#define ABS_RESCALE BY_WIDTH(0x1p101f, 0x1p600)

LANE_FN vresult cabs_sqrt(vcomplex z) {
    const vcomplex size = c_abs_parts(z);
    const vreal a = v_max(size.re, size.im), b = v_min(size.im, size.re);
    const vreal rest = v_min(b, a - b);
    const vmask rare = m_or(v_not_le(a + b, ABS_LIMIT), is_tiny(a, 1 / ABS_LIMIT));
    return except_where(rare, v_sqrt(v_fma(a, v_max(a, b + b), rest * rest)));
}

RARE_FN vreal cabs_rare(vcomplex z) {
    const vmask large = v_gt(v_abs(z.re) + v_abs(z.im), (real)1);
    const vreal size = cabs_sqrt(c_times(z, v_select(large, 1 / ABS_RESCALE, ABS_RESCALE))).value;
    return v_select(c_is_infinite(z), REAL_INFINITY,
                    size * v_select(large, ABS_RESCALE, 1 / ABS_RESCALE));
}
