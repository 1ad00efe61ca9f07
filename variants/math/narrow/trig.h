/* sin, cos, tan and sinc. Two words of pi reduce every f16, and bf16 up to 2^20. */
#pragma once

#include "math/common/huge_angle.h"
#include "math/narrow/common.h"

/* Rounded down, so that both words are positive and -0 stays -0. */
#define PI_FIRST 0x1.921fb4p1f
#define PI_SECOND ((real)(M_PI - (double)PI_FIRST))

/* x - count unit pi, for a unit of 1 or 1/2. */
LANE_FN vreal less_pi_times(vreal x, vreal count, real unit) {
    return v_fnma(count, unit * PI_SECOND, v_fnma(count, unit * PI_FIRST, x));
}

LANE_FN vresult unless_huge(vreal x, vreal y) {
    return except_where(BY_FORMAT(v_gt(v_abs(x), 0x1p20f), ((void)x, m_none())), y);
}

/* For |r| <= pi/2. cos has coefficients of its own because its hard cases are others. */
LANE_FN vreal sine_for_sin(vreal r) { return r * v_polynomial(r * r, SIN_POLY); }
LANE_FN vreal sine_for_cos(vreal r) { return r * v_polynomial(r * r, COS_POLY); }

/* sin(n pi + r) = (-1)^n sin r */
LANE_FN vresult sin_poly(vreal x) {
    const vwhole n = nearest_to_product(x, v_splat((real)M_1_PI), 0);
    return unless_huge(x, negated_if_odd(sine_for_sin(less_pi_times(x, n.value, 1)), n));
}

/* cos((n - 1/2) pi + r) = (-1)^n sin r */
LANE_FN vresult cos_poly(vreal x) {
    const vwhole n = nearest_whole(v_fma(x, (real)M_1_PI, 0.5f), 0);
    return unless_huge(x, negated_if_odd(sine_for_cos(less_pi_times(x, n.value - 0.5f, 1)), n));
}

/* An angle within pi/2 of 0 that has the sine of x + quadrants pi/2. */
LANE_FN vreal fold_huge_angle(vreal x, ubits quadrants) {
    const vreduced reduced = reduce_huge_angle(x);
    const vbits quadrant = reduced.quadrant + quadrants;
    const vreal r = reduced.angle.hi;
    return v_flip(v_select(b_test(quadrant, 1), (real)M_PI_2 - v_abs(r), r),
                  quadrant >> 1 << (LANE_BITS - 1));
}

RARE_FN vreal sin_rare(vreal x) { return sine_for_sin(fold_huge_angle(x, 0)); }
RARE_FN vreal cos_rare(vreal x) { return sine_for_cos(fold_huge_angle(x, 1)); }

LANE_FN vresult cos_backward_poly(vreal g, vreal x) {
    const vresult sine = sin_poly(x);
    return except_where(sine.rare, -g * sine.value);
}

RARE_FN vreal cos_backward_rare(vreal g, vreal x) { return -g * sin_rare(x); }

/* tan r = r P(r^2) / Q(r^2) for |r| <= pi/4, and in odd quadrants the tangent is -1 / tan r. */
LANE_FN vreal tangent(vreal r, vbits quadrant) {
    const vreal z = r * r;
    const vreal above = r * v_polynomial(z, TAN_ABOVE), below = denominator(z, TAN_BELOW);
    const vreal odd = v_real(quadrant << (LANE_BITS - 1));
    return v_select_by_sign(odd, -below, above) / v_select_by_sign(odd, above, below);
}

LANE_FN vresult tan_ratio(vreal x) {
    const vwhole n = nearest_to_product(x, v_splat((real)M_2_PI), 0);
    return unless_huge(x, tangent(less_pi_times(x, n.value, 0.5f), n.biased));
}

RARE_FN vreal tan_rare(vreal x) {
    const vreduced reduced = reduce_huge_angle(x);
    return tangent(reduced.angle.hi, reduced.quadrant);
}

/* sinc(n + r) = (-1)^n sinc(r) r / x. The nudge avoids 0/0: it is too long to cancel any x, and
 * too small to move one whose sinc is not 1. */
LANE_FN vresult sinc_poly(vreal x) {
    x = x + 0x1.0001p-50f;
    /* Of a bf16, n gives only the parity, and those too large for it are even. */
    const vwhole n = nearest_whole(BY_FORMAT(v_min(0x1p22f, v_abs(x)), x), 0);
    const vreal r = x - BY_FORMAT(v_round(x), n.value);
    return everywhere(negated_if_odd(r / x * v_polynomial(r * r, SINC_POLY), n));
}
