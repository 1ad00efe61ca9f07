/* tanh_backward(g, y) = g conj(1 - y^2). Where the real part of 1 - y^2 cancels, the imaginary part
 * is larger than its terms, so the bound of c128 needs no compensation. That of c64 does, and then
 * only the last two roundings count, for 1.5 ULP.
 *
 * Largest errors seen:
 *     c64   1.50 ULP in tanh_backward(0x1.0a17a4p+11-0x1.59fd9p+9i,
 *                                     0x1.efbfdap-1+0x1.ffe26ap-3i)
 *     c128  2.57 ULP in tanh_backward(0x1.1f9dc8cf14d74p+0+0x1.fd389c1f5a994p-2i,
 *                                     -0x1.0e0683c85f238p+0+0x1.f50b56ce7b9b8p-1i) */
#pragma once

#include "math/complex/scaling.h"
#include "math/double_word.h"

/* The second stage divides a larger y by a power of two, to just over this. */
#define Y_LIMIT BY_WIDTH(0x1p11f, 0x1p30)

LANE_FN vreal y_excess(vreal size) {
    return v_real(v_bits(v_max(size, Y_LIMIT)) & v_bits(v_splat(REAL_INFINITY))) * (1 / Y_LIMIT);
}

/* In this order nothing overflows or underflows before the result does. */
LANE_FN vcomplex unscaled_gradient(vcomplex w, vreal g_scale, vreal excess) {
    return c_rescaled(c_rescaled(c_rescaled(w, excess), inverse_power(g_scale)), excess);
}

#if LANE_BITS == 32

/* No product overflows or loses its low part for a g within G_RANGE of 1. Up to Y_SQUARED_LIMIT,
 * subtracting from 1 loses nothing that cannot be recovered. */
#define G_RANGE 0x1p90f
#define Y_SQUARED_LIMIT (Y_LIMIT * Y_LIMIT)

/* one - a^2 + b^2. Each square is compared with the share of it that reached the sum. */
LANE_FN vdouble real_slope(vreal one, vreal a, vreal b) {
    const vreal first = one - vanishing_product(a, a), hi = first + vanishing_product(b, b);
    const vreal b_share = hi - first, a_share = one - (hi - b_share);
    return dw_make(hi, v_fnma(a, a, a_share) + v_fms(b, b, b_share));
}

/* g conj(one + slight - y^2) */
LANE_FN vcomplex times_slope(vcomplex g, vreal one, vreal slight, vcomplex y) {
    const vreal twice = y.re + y.re, cross = signed_vanishing_product(twice, y.im);
    const vdouble u = real_slope(one, y.re, y.im), v = dw_make(cross, v_fms(twice, y.im, cross));
    const vreal u_lo = u.lo - (0 - slight); /* which compiles to nothing for a constant 0 */
    const vcomplex lo = c_make(v_fms(g.re, u_lo, signed_vanishing_product(g.im, v.lo)),
                               v_fma(g.im, u_lo, signed_vanishing_product(g.re, v.lo)));
    return c_make(v_fma(g.re, u.hi, v_fnma(g.im, v.hi, lo.re)),
                  v_fma(g.im, u.hi, v_fma(g.re, v.hi, lo.im)));
}

/* Beside a large y, the 1 joins the low part of the slope. What is not finite is not scaled. */
LANE_FN vcomplex scaled_times_slope(vcomplex g, vcomplex y) {
    const vreal g_size = c_larger_part(g), y_size = c_larger_part(y);
    const vmask finite =
        b_gt(v_bits(v_splat(REAL_INFINITY)), b_max(v_bits(g_size), v_bits(y_size)));
    const vmask far = m_and(finite, v_gt(y_size, Y_LIMIT));
    const vreal scale = moderating(v_select(finite, g_size, 1), 2 * G_RANGE, 0x1p60f);
    const vreal excess = y_excess(v_keep(finite, y_size)), down = inverse_power(excess);
    const vcomplex w = times_slope(c_rescaled(g, scale), v_select(far, 0, 1),
                                   v_keep(far, vanishing_product(down, down)), c_rescaled(y, down));
    return unscaled_gradient(w, scale, excess);
}

LANE_FN cresult ctanh_backward_fma(vcomplex g, vcomplex y, bool settling) {
    if (settling)
        return c_except_where(m_none(), scaled_times_slope(g, y));
    const vcomplex w = times_slope(g, v_splat(1.0f), v_splat(0.0f), y);
    const vreal size = c_sum_of_sizes(g), y_squared = c_norm(y);
    const vmask too_large = v_gt(v_fma(y_squared, G_RANGE / Y_SQUARED_LIMIT, size), G_RANGE);
    return excusing(either_is_not_finite(g, y),
                    c_except_where(m_or(too_large, is_tiny(size, 1 / G_RANGE)), w));
}

#else

LANE_FN vcomplex minus_square(vreal one, vcomplex y) {
    return c_make(v_fma(y.im, y.im, v_fnma(y.re, y.re, one)), -2 * y.re * y.im);
}

LANE_FN vcomplex scaled_times_slope(vcomplex g, vcomplex y) {
    const vreal scale = moderating(c_sum_of_sizes(g), 0x1p900, 0x1p200);
    const vreal excess = y_excess(v_max(v_abs(y.re), v_abs(y.im))), down = inverse_power(excess);
    const vcomplex slope = minus_square(vanishing_product(down, down), c_rescaled(y, down));
    return unscaled_gradient(c_times_conjugate(c_rescaled(g, scale), slope), scale, excess);
}

/* A factor or a partial product may overflow although the result does not. */
LANE_FN cresult ctanh_backward_fma(vcomplex g, vcomplex y, bool settling) {
    const vcomplex w = c_times_conjugate(g, minus_square(v_splat(1.0), y));
    const vmask rare = part_is_not_finite(w.re + w.im), excused = either_is_not_finite(g, y);
    const cresult result = excusing(excused, c_except_where(rare, w));
    const vmask left = m_and_not(rare, excused);
    return settling ? mending(left, scaled_times_slope(g, y), result) : result;
}

#endif

/* clang-format off */
#define PARTS_TANH_BACKWARD_KERNELS(X) \
    X(TANH_BACKWARD, fma, binary_staged, ctanh_backward_fma, NULL, 2, PORTABLE)
/* clang-format on */
