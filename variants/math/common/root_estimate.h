/* What turns the 14-bit estimate y of 1/sqrt(x) into the root: with e = 1 - x y^2,
 * 1/sqrt(x) = y + y e P(e). */
#pragma once

#include "math/lanes.h"

#include "math/common/generated/root_estimate.h"

LANE_FN vreal root_gain(vreal y, vreal e) { return y * v_polynomial(e, ROOT_SERIES); }
