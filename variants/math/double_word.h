/* Unevaluated sums hi + lo, which carry about twice the lanes' precision. */
#pragma once

#include "math/lanes.h"

typedef struct {
    vreal hi, lo;
} vdouble;

LANE_FN vdouble dw_make(vreal hi, vreal lo) {
    const vdouble sum = {hi, lo};
    return sum;
}

/* a + b exactly, if a is 0 or its exponent is at least b's. */
LANE_FN vdouble dw_ordered_sum(vreal a, vreal b) {
    const vreal hi = a + b;
    return dw_make(hi, (a - hi) + b);
}

/* a + b exactly. */
LANE_FN vdouble dw_sum(vreal a, vreal b) {
    const vreal hi = a + b;
    const vreal b_part = hi - a;
    return dw_make(hi, (a - (hi - b_part)) + (b - b_part));
}

/* a b exactly, barring underflow. */
LANE_FN vdouble dw_product(vreal a, vreal b) {
    const vreal hi = a * b;
    return dw_make(hi, v_fms(a, b, hi));
}

LANE_FN vdouble dw_multiply(vdouble a, vdouble b) {
    const vdouble top = dw_product(a.hi, b.hi);
    return dw_make(top.hi, v_fma(a.hi, b.lo, v_fma(a.lo, b.hi, top.lo)));
}

LANE_FN vdouble dw_divide(vdouble a, vdouble b) {
    const vreal inverse = 1 / b.hi;
    const vreal hi = a.hi * inverse;
    return dw_make(hi, v_fnma(hi, b.lo, v_fnma(hi, b.hi, a.hi) + a.lo) * inverse);
}
