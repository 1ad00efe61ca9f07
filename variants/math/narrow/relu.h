/* relu on the bits of bf16 and f16. As signed integers, those from -0 to -infinity are the least,
 * and the negative NaNs lie above them. */
#pragma once

#include "math/shapes/halves.h"

LANE_FN vbits relu_bits(vbits x, const void *params) {
    (void)params;
    return x & halves_gt(x, IN_BOTH_HALVES(0x8000 | INFINITY_BITS));
}

/* clang-format off */
#define NARROW_RELU_KERNELS(X) \
    X(RELU, bits, halves, relu_bits, NULL, 4, PORTABLE | MOVES_BITS)
/* clang-format on */
