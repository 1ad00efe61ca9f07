/* A square root and its inverse from one estimate, for CPUs whose divider is slow or busy. */
#pragma once

#include "math/common/root_estimate.h"

#if LANES_EXTENDED
typedef struct {
    vreal root, inverse;
} vroot;

/* For a normal x > 0. One Newton step is enough for c64. */
LANE_FN vroot root_by_estimate(vreal x) {
    const vreal inverse = v_rsqrt_estimate(x), root = x * inverse;
    const vreal e = v_fnma(root, inverse, 1.0);
    const vreal gain = BY_DTYPE(e * 0.5, root_gain(e, e));
    const vroot refined = {v_fma(root, gain, root), v_fma(inverse, gain, inverse)};
    return refined;
}
#endif
