/* divide and reciprocal. a / b = a conj(b) / |b|^2, which takes one real division but rounds five
 * times. So that quotient q is only a first guess, and the remainder a - q b, divided in the same
 * way, is added to it. Each part of the remainder is rounded once at the size of Im q times b,
 * which costs at most 1 ULP of the result's larger part, and the last addition costs half of one.
 *
 * Where the norm |b|^2 or the remainder might leave the range, a second stage scales the operands
 * into it.
 *
 * Largest errors seen:
 *     c64   1.42 ULP in divide(0x1.0f4498p+3+0x1.b9e9fcp+0i, 0x1.308054p+0+0x1.018984p+3i)
 *     c128  1.45 ULP in divide(0x1.86fae9434f029p-3+0x1.06faab4b13c7cp+3i,
 *                              0x1.06f43851dd671p+3+0x1.8c43778919238p-3i) */
#pragma once

#include "math/complex/multiply.h"

/* The divisor's norm is safe from the inverse of this up to this. */
#define DIVISOR_NORM_LIMIT BY_WIDTH(0x1p120f, 0x1p1000)

/* Likewise the sum of an operand's parts. One factor brings any other operand within the limit. */
#define OPERAND_LIMIT BY_WIDTH(0x1p61f, 0x1p501)
#define OPERAND_SCALE BY_WIDTH(0x1p90f, 0x1p600)

/* a / b from a guess q, where `turn` is b / |b|^2. */
LANE_FN vcomplex refined_quotient(vcomplex q, vcomplex a, vcomplex b, vcomplex turn) {
    const vcomplex left = c_make(v_fma(q.im, b.im, v_fnma(q.re, b.re, a.re)),
                                 v_fnma(q.im, b.re, v_fnma(q.re, b.im, a.im)));
    const vcomplex lack = c_times_conjugate(left, turn);
    return c_make(q.re + lack.re, q.im + lack.im);
}

LANE_FN vcomplex c_quotient(vcomplex a, vcomplex b) {
    const vcomplex turn = c_times(b, 1 / c_norm(b));
    return refined_quotient(c_times_conjugate(a, turn), a, b, turn);
}

LANE_FN vmask is_rare_divisor(vcomplex b) {
    return m_or(v_lt(c_norm(b), 1 / DIVISOR_NORM_LIMIT), v_not_le(c_norm(b), DIVISOR_NORM_LIMIT));
}

LANE_FN vreal operand_scale(vcomplex z) {
    return moderating(c_sum_of_sizes(z), OPERAND_LIMIT, OPERAND_SCALE);
}

/* Mends a / b where b is zero, infinite or NaN. */
LANE_FN cresult over_extremes(vcomplex a, vcomplex b, cresult result) {
    const vreal size = c_size(b), inverse = v_flip(extreme_inverse(size), v_sign(b.re));
    return mending(is_extreme(size), c_times(a, inverse), result);
}

/* Leaves rare what comes out as NaN, or so far past overflow that its error would overflow too. */
LANE_FN cresult scaled_quotient(vcomplex a, vcomplex b) {
    const vreal of_a = operand_scale(a), of_b = operand_scale(b);
    /* of_b / of_a may be out of range, but its square root is not. */
    const vreal root = v_real((v_bits(of_b) + v_bits(inverse_power(of_a))) >> 1);
    const vcomplex q = c_rescaled(c_quotient(c_rescaled(a, of_a), c_rescaled(b, of_b)), root);
    const vreal error = vanishing_product(c_sum_of_sizes(q), root * BY_WIDTH(0x1p-23f, 0x1p-52));
    return c_except_where(v_not_le(error, REAL_MAX), c_rescaled(q, root));
}

LANE_FN cresult cdivide_fma(vcomplex a, vcomplex b, bool settling) {
    const vreal size = c_sum_of_sizes(a);
    const vmask rare = m_or(m_or(is_rare_divisor(b), is_tiny(size, 1 / OPERAND_LIMIT)),
                            v_not_le(size, OPERAND_LIMIT));
    const cresult q = settling ? scaled_quotient(a, b) : c_except_where(rare, c_quotient(a, b));
    if (settling && !m_any(q.rare))
        return q;
    /* For an a that is not finite, a conj(b) will do, unless it loses an infinity. */
    const vcomplex w = c_times_conjugate(a, b);
    const vmask right = m_and(c_is_not_finite(a), m_not(m_and(is_all_nan(w), c_is_infinite(a))));
    return over_extremes(a, b, mending(right, w, q));
}

/* A part that is much the smaller is taken from the careful product, so that its error cannot
 * overflow beside a larger part that does. */
RARE_FN vcomplex cdivide_rare(vcomplex a, vcomplex b) {
    const vreal of_a = c_exponent(a), of_b = c_exponent(b);
    const vcomplex above = unit_operand(a, of_a), below = unit_operand(b, of_b);
    const vcomplex q = c_quotient(above, below);
    const vcomplex careful =
        c_times(careful_product(above, c_make(below.re, -below.im)), 1 / c_norm(below));
    const vcomplex size = c_abs_parts(q);
    const vcomplex unit = c_make(v_select(v_lt(8 * size.re, size.im), careful.re, q.re),
                                 v_select(v_lt(8 * size.im, size.re), careful.im, q.im));
    return c_select(c_is_infinite(a), c_times(unit, v_splat(REAL_INFINITY)),
                    c_scale_by(unit, of_a - of_b));
}

LANE_FN cresult creciprocal_fma(vcomplex z, bool settling) {
    const vreal scale = settling ? operand_scale(z) : v_splat((real)1);
    const vcomplex below = settling ? c_rescaled(z, scale) : z,
                   turn = c_times(below, 1 / c_norm(below));
    const vcomplex q = refined_quotient(c_make(turn.re, -turn.im), c_make(1, 0), below, turn);
    const vmask rare = settling ? v_is_nan(q.re) : is_rare_divisor(z);
    const cresult result = c_except_where(rare, settling ? c_rescaled(q, scale) : q);
    return settling && !m_any(rare) ? result : over_extremes(c_make(1, 0), z, result);
}

/* clang-format off */
#define PARTS_DIVIDE_KERNELS(X) \
    X(DIVIDE, fma, binary_staged, cdivide_fma, cdivide_rare, 2, PORTABLE) \
    X(RECIPROCAL, fma, unary_staged, creciprocal_fma, NULL, 2, PORTABLE)
/* clang-format on */
