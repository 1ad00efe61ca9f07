/* What turns an estimate of a square root, or of its inverse, into the root. */
#pragma once

#include "math/lanes.h"

#include "math/common/generated/root_estimate.h"

/* For a 14-bit estimate y and e = 1 - x y^2, 1/sqrt(x) = y + e root_gain(y, e). */
LANE_FN vreal root_gain(vreal y, vreal e) { return y * v_polynomial(e, ROOT_SERIES); }

/* 1/(2r) to 5%, by negating the bits: plenty for mending a root r by an ULP. */
LANE_FN vreal rough_root_slope(vreal r) {
    return v_real(v_bits(v_splat(BY_WIDTH(0x1.e6p125f, 0x1.e6p1021))) - v_bits(r));
}
