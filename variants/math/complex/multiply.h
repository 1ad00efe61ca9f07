/* multiply and square. Each part of (a + ib)(c + id) = ac - bd + i (ad + bc) is one product and one
 * fma. No product is more than sqrt 2 times the result's larger part, so the two roundings cost at
 * most 1.5 ULP of that part.
 *
 * A product may overflow although the result does not, and infinities may meet as inf - inf. So a
 * result that is not finite is computed again, from factors that are scaled down.
 *
 * Largest errors seen, but for 1.71 ULP in a c64 square that nearly overflows:
 *     c64   1.50 ULP in square(0x1.fffd04p-1+0x1.738ce8p+1i)
 *     c128  1.50 ULP in square(-0x1.0000000000001p+0+0x1.7786751aaf358p+1i) */
#pragma once

#include "math/complex/scaling.h"
#include "math/double_word.h"

LANE_FN vcomplex c_product(vcomplex a, vcomplex b) {
    return c_make(v_fms(a.re, b.re, a.im * b.im), v_fma(a.re, b.im, a.im * b.re));
}

/* Kahan's way, which leaves even a part that cancels with a small relative error. Such a part then
 * stays finite beside one that overflows. */
LANE_FN vcomplex careful_product(vcomplex a, vcomplex b) {
    const vcomplex hi = c_rescaled(c_swap(b), a.im);
    return c_make(v_fms(a.re, b.re, hi.re) - v_fms(a.im, b.im, hi.re),
                  v_fma(a.re, b.im, hi.im) + v_fms(a.im, b.re, hi.im));
}

/* An infinite z gives its direction, in which a NaN counts as 0. Any other gives `otherwise`. */
LANE_FN vcomplex direction_or(vcomplex otherwise, vcomplex z) {
    const vcomplex direction =
        c_make(v_keep(v_is_infinite(z.re), 1), v_keep(v_is_infinite(z.im), 1));
    return c_select(c_is_infinite(z), c_flip_like(direction, z), otherwise);
}

LANE_FN vcomplex unit_operand(vcomplex z, vreal exponent) {
    return direction_or(c_scale_by(z, -exponent), z);
}

/* The greater of `least` and the parts of z in magnitude. A NaN is passed over. */
LANE_FN vreal largest_part(vcomplex z, vreal least) {
    return v_max(v_abs(z.re), v_max(v_abs(z.im), least));
}

LANE_FN vmask either_is_infinite(vcomplex a, vcomplex b) {
    return v_eq(largest_part(a, largest_part(b, v_splat((real)0))), REAL_INFINITY);
}

/* Finite factors never give NaN here. So a NaN is right unless a factor is infinite, and then an
 * infinity in either part is. */
LANE_FN cresult cmultiply_fma(vcomplex a, vcomplex b, bool settling) {
    const vcomplex w = c_product(a, b);
    const cresult result = c_except_where(part_is_not_finite(w.re + w.im), w);
    if (settling && !m_any(result.rare))
        return result;
    /* If no part is zero or NaN, at most one part of w cancels. Asking w.im instead would cost the
     * main loop registers. Of an infinity and nothing else, the product with 0 is NaN. */
    const vcomplex tests = c_make(w.re, (a.re * a.im) * (b.re * b.im));
    const vreal witness =
        v_select(either_is_infinite(a, b), largest_part(tests, v_splat((real)0)) * 0, w.re);
    return excusing(v_is_nan(witness), result);
}

RARE_FN vcomplex infinite_product(vcomplex a, vcomplex b) {
    const vcomplex w =
        careful_product(unit_operand(a, c_exponent(a)), unit_operand(b, c_exponent(b)));
    return c_times(w, v_splat(REAL_INFINITY));
}

/* Factors whose product overflows are too large to underflow when they are divided by this. */
#define PRODUCT_SCALE BY_WIDTH(0x1p65f, 0x1p513)

LANE_FN vcomplex cmultiply_rare(vcomplex a, vcomplex b) {
    const vreal down = v_splat(1 / PRODUCT_SCALE), up = v_splat(PRODUCT_SCALE);
    const vcomplex lowered = careful_product(c_rescaled(a, down), c_rescaled(b, down));
    const vcomplex w = c_rescaled(c_rescaled(lowered, up), up);
    const vmask infinite = either_is_infinite(a, b);
    return __builtin_expect(m_any(infinite), 0) ? c_select(infinite, infinite_product(a, b), w) : w;
}

/* Only y^2 can overflow too early, or hide an infinite x. The real part is then taken as
 * (|x| - |y|) (|x| + |y|). Where the difference rounds and the result is finite, that costs under
 * 1.9 ULP. This leaves an infinity beside a zero or a NaN, which comes out as NaN in both parts. */
LANE_FN cresult csquare_fma(vcomplex z) {
    const vreal y_squared = z.im * z.im;
    const vcomplex w = c_make(v_fms(z.re, z.re, y_squared), z.re * (z.im + z.im));
    const vreal x = v_abs(z.re), y = v_abs(z.im), gap = x - y;
    const vcomplex large = c_make(v_fma(gap, x, gap * y), (z.re + z.re) * z.im);
    return amending(m_or(v_eq(large.im, large.im), is_all_nan(z)), large,
                    c_except_where(v_not_le(y_squared, REAL_MAX), w));
}

LANE_FN vcomplex csquare_rare(vcomplex z) { return infinite_product(z, z); }

/* clang-format off */
#define PARTS_MULTIPLY_KERNELS(X) \
    X(MULTIPLY, fma, binary_staged, cmultiply_fma, cmultiply_rare, 2, PORTABLE) \
    X(SQUARE, fma, unary, csquare_fma, csquare_rare, 2, PORTABLE)
/* clang-format on */
