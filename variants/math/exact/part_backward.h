/* The gradients of real and imag: g + 0i and 0 + gi. */
#pragma once

#include "math/codec/exact_shapes.h"

LANE_FN vlifted real_backward(vreal g) {
    const vlifted z = {g, v_splat(0)};
    return z;
}

LANE_FN vlifted imag_backward(vreal g) {
    const vlifted z = {v_splat(0), g};
    return z;
}
