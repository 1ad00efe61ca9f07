/* exp2(x + iy) = 2^x (cos + i sin)(y ln 2), and expm1(x + iy) = e^x cos y - 1 + i e^x sin y.
 *
 * exp2 reduces y before it multiplies by ln 2. Past ANGLE_LIMIT it rounds y ln 2 instead, so that
 * only the result's magnitude is right.
 *
 * Largest errors seen:
 *     c64   0.76 ULP in expm1(0x1.62e432p-2+0x1.fb4bf4p-16i)
 *     c128  3.23 ULP in exp2(0x1.19c80788cef08p+2-0x1.f6a7a29553861p+2i) */
#pragma once

#include "math/complex/circular.h"
#include "math/complex/exponential.h"

/* Those of cexp, where `vanished` is the result's real part at x = -infinity. */
LANE_FN vcomplex with_exp_specials(vcomplex w, vcomplex z, real vanished) {
    const vcomplex at_infinity = c_select(v_lt(z.re, 0.0), c_make(vanished, v_real(v_sign(z.im))),
                                          c_make(REAL_INFINITY, REAL_NAN));
    return c_select(m_and(v_is_infinite(z.re), part_is_not_finite(z.im)), at_infinity,
                    c_make(w.re, v_select(v_eq(z.im, 0.0), z.im, w.im)));
}

LANE_FN vsplit split_exponent_of_2(vreal x) {
    return split_times(split(x, PERIOD_ONE, 1, WHOLE_POWER), LN2);
}

LANE_FN vcomplex direction_of_exp2(vreal y) {
    const vsplit angle = split_times(split(v_abs(y), PERIOD_HALF_PI_OVER_LN2, 2, 0), LN2);
    const vcircular t = circular(angle, y);
    return c_make(t.cos, t.sin);
}

LANE_FN cresult cexp2_poly(vcomplex z) {
    return c_except_where(
        m_or(is_rare_exponent(z.re), is_rare_angle(z.im)),
        c_times(direction_of_exp2(z.im), exponential(split_exponent_of_2(z.re)).exp));
}

RARE_FN vcomplex cexp2_rare(vcomplex z) {
    const vcircular far = circular_anywhere(z.im * LN2);
    const vcomplex direction =
        c_select(is_rare_angle(z.im), c_make(far.cos, far.sin), direction_of_exp2(z.im));
    vsplit x = split_exponent_of_2(clamp(z.re, EXPONENT_CUTOFF));
    const vreal excess = take_excess(&x);
    return with_exp_specials(c_scale_by(c_times(direction, exponential(x).exp), excess), z, 0);
}

/* Both forms of the real part are accurate near the zeros. One keeps a small cos y beside a large
 * e^x, and the other tends to exactly -1. */
LANE_FN vcomplex expm1_from(vexponential e, vcircular t) {
    return c_make(v_select_by_sign(e.expm1, v_fma(e.exp, t.cos_minus_1, e.expm1),
                                   v_fma(e.expm1, t.cos, t.cos_minus_1)),
                  e.exp * t.sin);
}

LANE_FN cresult cexpm1_poly(vcomplex z) {
    return c_except_where(
        m_or(is_rare_exponent(z.re), is_rare_angle(z.im)),
        expm1_from(exponential(split_exponent(z.re, WHOLE_POWER)), circular_of(z.im)));
}

RARE_FN vcomplex cexpm1_rare(vcomplex z) {
    vsplit x = split_exponent(clamp(z.re, EXPONENT_CUTOFF), WHOLE_POWER);
    const vreal excess = take_excess(&x);
    const vcomplex w = expm1_from(exponential(x), circular_anywhere(z.im));
    return with_exp_specials(c_make(scale_by(w.re, v_max(excess, 0.0)), scale_by(w.im, excess)), z,
                             -1);
}
