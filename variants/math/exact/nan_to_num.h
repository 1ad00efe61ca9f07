/* nan_to_num. Every test looks at x, so a replacement is never replaced in its turn. */
#pragma once

#include "math/codec/exact_shapes.h"

LANE_FN vreal nan_to_num_blend(vreal x, replacements with) {
    vreal y = v_select(v_is_nan(x), with.nan, x);
    y = v_select(v_eq(x, REAL_INFINITY), with.posinf, y);
    return v_select(v_eq(x, -REAL_INFINITY), with.neginf, y);
}
