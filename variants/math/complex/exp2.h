/* exp2(x + iy) = 2^x (cos + i sin)(y ln 2).
 *
 * y is reduced before it is multiplied by ln 2, so the angle loses nothing. Past ANGLE_LIMIT, a
 * table of ln 2 / (2 pi) reduces it, as huge_angle.h does any huge angle.
 *
 * Largest error seen: c128 3.23 ULP in exp2(0x1.19c80788cef08p+2-0x1.f6a7a29553861p+2i) */
#pragma once

#include "math/complex/exp_specials.h"
#include "math/complex/real_circular.h"
#include "math/complex/real_exponentials.h"

#include "math/complex/generated/exp2.h"

LANE_FN vsplit split_exponent_of_2(vreal x) {
    return split_times(split(x, PERIOD_ONE, 1, WHOLE_POWER), LN2);
}

LANE_FN vcomplex direction_of_exp2(vreal y) {
    const vsplit angle = split_times(split(v_abs(y), PERIOD_HALF_PI_OVER_LN2, 2, 0), LN2);
    const vcircular t = circular(angle, y);
    return c_make(t.cos, t.sin);
}

LANE_FN cresult cexp2_poly(vcomplex z, bool settling) {
    const vcomplex direction = direction_of_exp2(z.im);
    vsplit x = split_exponent_of_2(z.re);
    const vreal excess = take_rare_excess(&x, z.re, settling);
    const vcomplex w = c_times(direction, exponential(x).exp);
    const vmask saturated = BY_DTYPE(is_rare_exponent(z.re), is_outside(z.re, -1080, 2100));
    const cresult result = mending(is_settled_by_limit(saturated, z),
                                   real_on_real_axis(c_times(direction, saturated_exp(z.re)), z.im),
                                   with_excess(w, excess, z, settling));
    return with_infinities(exp_at_infinity(z, 0), z, settling, result);
}

RARE_FN vcomplex cexp2_rare(vcomplex z) {
    const vreduced huge = reduce_by_table(v_abs(z.im), TURNS_OF_EXP2);
    const vsplit angle = {v_splat(0.0), huge.angle.hi, v_real(huge.quadrant)};
    const vcircular far = circular(angle, z.im);
    const vcomplex direction =
        c_select(is_rare_angle(z.im), c_make(far.cos, far.sin), direction_of_exp2(z.im));
    vsplit x = split_exponent_of_2(clamp(z.re, EXPONENT_CUTOFF));
    const vreal excess = take_excess(&x);
    return c_scale_by(c_times(direction, exponential(x).exp), excess);
}

/* clang-format off */
#define COMPLEX_EXP2_KERNELS(X) \
    X(EXP2, poly, unary_staged, cexp2_poly, cexp2_rare, BY_REGISTERS(3, 2), PORTABLE)
/* clang-format on */
