/* The method of common/tan.h with sixteen slopes, so that |r| <= pi/32 and the polynomial is half
 * as long. Each slope is within 2^-64 of a ratio of integers under 2^34, which leaves room for
 * exact products.
 *
 * The largest error in samples is 0.678 ULP, at 0x1.0b4bfeb40afeap36. */
#pragma once

#include "math/common/tan.h"

#include "math/f64/generated/tan_table.h"

LANE_FN vresult tan_table(vreal x) {
    const vreduced r = reduce_angle(x, 8, 0);
    const vreal rise = v_lookup(TAN_TABLE_RISES, r.quadrant);
    const vreal run = v_lookup(TAN_TABLE_RUNS, r.quadrant);
    const vreal tail = v_polynomial(r.angle.hi * r.angle.hi, TAN_TABLE_TAIL);
    return except_where(is_huge_angle(x), tan_past_slope(rise, run, r.angle, tail));
}
