/* The ops that are one IEEE operation, which rounds correctly. bf16 and f16 round twice, first to
 * f32. That changes no result, since f32 has at least twice their bits and two more. */
#pragma once

#include "math/lanes.h"

LANE_FN vresult add_ieee(vreal a, vreal b) { return everywhere(a + b); }
LANE_FN vresult subtract_ieee(vreal a, vreal b) { return everywhere(a - b); }
LANE_FN vresult multiply_ieee(vreal a, vreal b) { return everywhere(a * b); }
LANE_FN vresult divide_ieee(vreal a, vreal b) { return everywhere(a / b); }
LANE_FN vresult square_ieee(vreal x) { return everywhere(x * x); }

/* clang-format off */
#define REAL_ADD_KERNELS(X) \
    X(ADD, ieee, binary, add_ieee, NULL, 4, PORTABLE)
#define REAL_SUBTRACT_KERNELS(X) \
    X(SUBTRACT, ieee, binary, subtract_ieee, NULL, 4, PORTABLE)
#define REAL_MULTIPLY_KERNELS(X) \
    X(MULTIPLY, ieee, binary, multiply_ieee, NULL, 4, PORTABLE)
#define REAL_DIVIDE_KERNELS(X) \
    X(DIVIDE, ieee, binary, divide_ieee, NULL, 2, PORTABLE)
#define REAL_SQUARE_KERNELS(X) \
    X(SQUARE, ieee, unary, square_ieee, NULL, 4, PORTABLE)
/* clang-format on */
