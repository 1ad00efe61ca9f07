/* asin and acos for the fast tier on f32, where one series can span the whole domain.
 *
 * Largest errors found, in ULPs:
 *     fastversine  2.15 at 0x1.a02f6ap-1
 *     fastroot     2.63 at -0x1.70e298p-4
 */
#pragma once

#include "math/common/split_horner.h"

#include "math/f32/generated/asin.h"

/* An angle over its sine is smooth in its versine, 1 - cos. */
LANE_FN vresult asin_fast_versine(vreal x) {
    const vreal u = 1 - v_sqrt(v_fnma(x, x, 1));
    return everywhere(v_fma(x * u, v_paired_polynomial(u, ASIN_BY_VERSINE), x));
}

/* acos(a) / sqrt(1 - a) is smooth too, and acos(-a) = pi - acos(a). */
LANE_FN vresult acos_fast_root(vreal x) {
    const vreal a = v_abs(x);
    const vreal base = v_real(b_shift_signed(v_bits(x), 31) & v_bits(v_splat(2 * ACOS_BY_ROOT[0])));
    return everywhere(v_fma(v_flip(v_sqrt(1 - a), v_sign(x)), v_polynomial(a, ACOS_BY_ROOT), base));
}
