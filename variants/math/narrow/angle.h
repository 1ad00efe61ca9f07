/* angle on the bits of bf16 and f16. */
#pragma once

#include "math/shapes/halves.h"

LANE_FN vbits angle_bits(vbits x, const void *params) {
    (void)params;
    const vbits pi = IN_BOTH_HALVES(BY_FORMAT(0x4049, 0x4248));
    return halves_select(exceeds(x, INFINITY_BITS), x, has_sign(x) & exceeds(x, 0) & pi);
}

/* clang-format off */
#define NARROW_ANGLE_KERNELS(X) \
    X(ANGLE, bits, halves, angle_bits, NULL, 4, PORTABLE | MOVES_BITS)
/* clang-format on */
