/* A quotient and a square root of ordinary numbers, for which a GPU has a shorter way.
 *
 * The divisor and the radicand must be normal and far from the ends of the range, or NaN. Infinity
 * may give NaN, and a subnormal quotient may be off. So these serve only 16-bit ops of one input,
 * whose results on a GPU the tests compare with the CPU's for every input. */
#pragma once

#include "math/lanes.h"

#ifndef LANES_REFINE_ESTIMATES
LANE_FN vreal ordinary_quotient(vreal a, vreal b) { return a / b; }
LANE_FN vreal ordinary_root(vreal x) { return v_sqrt(x); }
#endif
