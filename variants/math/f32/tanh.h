/* tanh(x) as a polynomial of degree 4 on each of 32 pieces, which widen as the curve flattens.
 * A piece's centre is a float whose tanh is all but a float, so the constant term is one word.
 *
 * Largest error found: 0.92 ULP at 0x1.c2c9aep+1.
 */
#pragma once

#include "math/common/tanh.h"
#include "math/f32/generated/tanh.h"

#if LANES_EXTENDED
LANE_FN vresult tanh_table(vreal x) {
    const vreal a = v_min(TANH_SATURATED, v_abs(x));
    const vbits piece = v_bits(a + TANH_OFFSET) >> (FRACTION_BITS - 3);
    const vreal r = a - v_lookup(TANH_CENTRE, piece);

    vreal slope = v_fma(v_lookup(TANH_C4, piece), r, v_lookup(TANH_C3, piece));
    slope = v_fma(slope, r, v_lookup(TANH_C2, piece));
    slope = v_fma(slope, r, v_lookup(TANH_C1, piece));
    /* The first piece has no constant term, and r takes its place: 1 + slope would round. */
    const vreal leading = v_max(v_lookup(TANH_C0, piece), r);
    return everywhere(v_flip(v_fma(slope, r, leading), v_sign(x)));
}
#endif
