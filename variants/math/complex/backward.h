/* tanh_backward(g, y) = g conj(1 - y^2) and cos_backward(g, x) = -g conj(sin x).
 *
 * In c128 a factor or a partial product may overflow although the result does not. So a result
 * that is not finite is computed again from scaled factors. */
#pragma once

#include "math/complex/sinh.h"

LANE_FN vmask may_overflow_early(vcomplex w) {
    return BY_DTYPE(((void)w, m_none()), part_is_not_finite(w.re + w.im));
}

/* g conj(slope) 2^n */
LANE_FN vcomplex scaled_gradient(vcomplex g, vcomplex slope, vreal n) {
    const vreal exponent = c_exponent(g);
    return c_scale_by(c_times_conjugate(c_scale_by(g, -exponent), slope), n + exponent);
}

/* Where the real part cancels, the imaginary part is larger than its terms. */
LANE_FN vcomplex minus_square(vreal one, vcomplex y) {
    return c_make(v_fma(y.im, y.im, v_fnma(y.re, y.re, one)), -2 * y.re * y.im);
}

LANE_FN cresult ctanh_backward_fma(vcomplex g, vcomplex y) {
    const vcomplex w = c_times_conjugate(g, minus_square(v_splat(1.0), y));
    return c_except_where(may_overflow_early(w), w);
}

RARE_FN vcomplex ctanh_backward_rare(vcomplex g, vcomplex y) {
    const vreal exponent = v_max(c_exponent(y), 0.0);
    const vcomplex slope =
        minus_square(scale_by(v_splat(1.0), -2 * exponent), c_scale_by(y, -exponent));
    return scaled_gradient(g, slope, 2 * exponent);
}

LANE_FN cresult ccos_backward_poly(vcomplex g, vcomplex x) {
    const cresult sine = csin_poly(x);
    const vcomplex w = c_times_conjugate(c_make(-g.re, -g.im), sine.value);
    return c_except_where(m_or(sine.rare, may_overflow_early(w)), w);
}

RARE_FN vcomplex ccos_backward_rare(vcomplex g, vcomplex x) {
    vreal excess;
    const vhyperbolic h = hyperbolic_anywhere(x.im, &excess);
    const vcomplex sine = c_swap(sinh_from(h, circular_anywhere(x.re)));
    return c_select(c_is_not_finite(x), c_make(REAL_NAN, REAL_NAN),
                    scaled_gradient(c_make(-g.re, -g.im), sine, excess));
}
