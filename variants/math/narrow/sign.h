/* sign on the bits of bf16 and f16. */
#pragma once

#include "math/shapes/halves.h"

LANE_FN vbits sign_bits(vbits x, const void *params) {
    (void)params;
    const vbits unit = (x & IN_BOTH_HALVES(0x8000)) | IN_BOTH_HALVES(BY_FORMAT(0x3f80, 0x3c00));
    return halves_select(exceeds(x, INFINITY_BITS), x, exceeds(x, 0) & unit);
}

/* clang-format off */
#define NARROW_SIGN_KERNELS(X) \
    X(SIGN, bits, halves, sign_bits, NULL, 4, PORTABLE | MOVES_BITS)
/* clang-format on */
