/* The two halves of a complex logarithm, each with one division. */
#pragma once

#include "math/complex/scaling.h"
#include "math/complex/series.h"

/* log(1 + n/d) / 2, for n >= 0 and a normal d > 0, as k ln(2)/2 + atanh s. The difference of the
 * bits of n + d and d gives a k that brings their ratio within a factor of 1.502 of 2^k. */
LANE_FN vreal half_log1p_of_ratio(vreal n, vreal d) {
    const ubits half = (ubits)1 << (FRACTION_BITS - 1);
    const vreal sum = n + d;
    const vbits k = (v_bits(sum) - (v_bits(d) - half)) >> FRACTION_BITS;
    const vreal scaled = v_real(v_bits(d) + (k << FRACTION_BITS));
    const vreal s = (n + (d - scaled)) / (sum + scaled);
    return v_fma(whole_to_real(k), LN2 / 2, odd_series(s, ATANH));
}

/* A point folded into the first octant. Its angle is atan(rise / run), plus pi/4 if it lies in
 * the octant's upper half. */
typedef struct {
    vreal larger, smaller;
    vreal upper; /* 1 or 0 */
} voctant;

/* A NaN in either part reaches one of the two. */
LANE_FN voctant fold_quadrant(vreal x, vreal y) {
    const vreal larger = v_max(y, x), smaller = v_min(x, y);
    const voctant o = {larger, smaller, v_keep(v_gt(smaller, TAN_EIGHTH_PI * larger), 1.0)};
    return o;
}

LANE_FN vreal rise_of(voctant o) { return v_fnma(o.upper, o.larger, o.smaller); }
LANE_FN vreal run_of(voctant o) { return v_fma(o.upper, o.smaller, o.larger); }

LANE_FN vreal octant_angle(voctant o) {
    const vreal slope = rise_of(o) / run_of(o);
    return v_fma(o.upper, PI / 4, odd_series(slope, ARCTANGENT));
}

/* These two undo the folds, for angles in any unit. */
LANE_FN vreal unfold_quadrant(vreal angle, vreal x, vreal y, real right_angle) {
    return v_select(v_gt(y, x), right_angle - angle, angle);
}

LANE_FN vreal unfold_half_plane(vreal angle, vreal x, real straight_angle) {
    return v_select_by_sign(x, straight_angle - angle, angle);
}

/* atan2(y, x) for finite x, y >= 0 that are not both 0. */
LANE_FN vreal quadrant_angle(vreal x, vreal y) {
    return unfold_quadrant(octant_angle(fold_quadrant(x, y)), x, y, PI / 2);
}

/* The limit of x / max(|x|, |y|), for a part x of an infinite number. NaN stays. */
LANE_FN vreal direction_at_infinity(vreal x) {
    return v_select(v_is_infinite(x), 1.0, v_abs(x) * 0);
}
