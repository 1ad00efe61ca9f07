/* Products that may underflow. AMD's CPUs are slow to multiply then, even where the result is zero,
 * yet their multiply-add keeps its speed. Adding +0 changes no product but -0. */
#pragma once

#include "math/lanes.h"

LANE_FN vreal vanishing_product(vreal a, vreal b) { return v_fma(a, b, 0); }

/* The same with -0 too. Adding that changes nothing, so it is hidden from the compiler. */
LANE_FN vreal signed_vanishing_product(vreal a, vreal b) {
    return v_fma(a, b, v_opaque(v_splat(-(real)0)));
}

/* v_ldexp for a positive x. Without an instruction for it, 2^n is applied as two factors. */
LANE_FN vreal vanishing_ldexp(vreal x, vreal n) {
    if (LANES_EXTENDED)
        return v_ldexp(x, n);
    const vbits both = v_bits(n + (ROUNDING_SHIFT + 2 * EXPONENT_BIAS)), first = both >> 1;
    return vanishing_product(x * v_real(first << FRACTION_BITS),
                             v_real((both - first) << FRACTION_BITS));
}
