/* Complex numbers as a vector of real parts and a vector of imaginary parts. */
#pragma once

#include "math/common/vanishing.h"

#include "complex_lanes.h"

/* ---- What each ISA provides, for the codecs ---- */

/* The even and the odd values of two registers that are neighbours in memory. The ISA chooses the
 * order of the lanes; zipping gives the two registers back. With one lane these return a and b. */
LANE_FN vreal v_unzip_even(vreal a, vreal b);
LANE_FN vreal v_unzip_odd(vreal a, vreal b);
LANE_FN vreal v_zip_first(vreal even, vreal odd);
LANE_FN vreal v_zip_second(vreal even, vreal odd);
LANE_FN vreal v_in_memory_order(vreal unzipped);

#if LANE_BITS == 64
/* Between a register of 2 LANES floats and two vectors of doubles, in an order of the ISA's. */
LANE_FN vreal v_widen_even(vbits floats);
LANE_FN vreal v_widen_odd(vbits floats);
LANE_FN vbits b_narrow_zipped(vreal even, vreal odd);
#endif

/* ---- What the algorithms use ---- */

typedef struct {
    vreal re, im;
} vcomplex;

LANE_FN vcomplex c_make(vreal re, vreal im) {
    const vcomplex z = {re, im};
    return z;
}
#define c_make(re, im) c_make(v_splat(re), v_splat(im))

LANE_FN vcomplex c_select(vmask m, vcomplex yes, vcomplex no) {
    return c_make(v_select(m, yes.re, no.re), v_select(m, yes.im, no.im));
}

/* i conj(z). It turns sinh, tanh and atanh into sin, tan and atan, signs of zero included. */
LANE_FN vcomplex c_swap(vcomplex z) { return c_make(z.im, z.re); }

LANE_FN vcomplex c_abs_parts(vcomplex z) { return c_make(v_abs(z.re), v_abs(z.im)); }
LANE_FN vcomplex c_times(vcomplex z, vreal factor) { return c_make(z.re * factor, z.im * factor); }
LANE_FN vreal c_sum_of_sizes(vcomplex z) { return v_abs(z.re) + v_abs(z.im); }
LANE_FN vreal c_norm(vcomplex z) { return v_fma(z.re, z.re, signed_vanishing_product(z.im, z.im)); }

/* Negates each part of w where that part of z is negative. */
LANE_FN vcomplex c_flip_like(vcomplex w, vcomplex z) {
    return c_make(v_flip(w.re, v_sign(z.re)), v_flip(w.im, v_sign(z.im)));
}

/* a conj(b) */
LANE_FN vcomplex c_times_conjugate(vcomplex a, vcomplex b) {
    return c_make(v_fma(a.re, b.re, signed_vanishing_product(a.im, b.im)),
                  v_fms(a.im, b.re, signed_vanishing_product(a.re, b.im)));
}

LANE_FN vmask part_is_not_finite(vreal x) { return v_not_le(v_abs(x), REAL_MAX); }
LANE_FN vmask c_is_zero(vcomplex z) { return m_and(v_eq(z.re, 0), v_eq(z.im, 0)); }
LANE_FN vmask c_is_nan(vcomplex z) { return m_or(v_is_nan(z.re), v_is_nan(z.im)); }
LANE_FN vmask c_is_infinite(vcomplex z) { return m_or(v_is_infinite(z.re), v_is_infinite(z.im)); }
LANE_FN vmask c_is_not_finite(vcomplex z) {
    return m_or(part_is_not_finite(z.re), part_is_not_finite(z.im));
}

/* 0 < magnitude <= limit. A zero turns into NaN here, since zeros are too common to be rare. */
LANE_FN vmask is_tiny(vreal magnitude, real limit) {
    return v_lt(v_real(v_bits(magnitude) - 1), limit);
}

/* The limit of (|x| + i|y|) / max(|x|, |y|), for an infinite z = x + iy. NaN stays. */
LANE_FN vcomplex direction_at_infinity(vcomplex z) {
    return c_make(v_select(v_is_infinite(z.re), 1, v_abs(z.re) * 0),
                  v_select(v_is_infinite(z.im), 1, v_abs(z.im) * 0));
}

/* ---- The special values that real data is full of ---- */

/* Both parts are NaN. This may miss a signalling one. */
LANE_FN vmask is_all_nan(vcomplex z) { return v_is_nan(v_real(v_bits(z.re) & v_bits(z.im))); }

/* Zero, infinite or NaN. */
LANE_FN vmask is_extreme(vreal magnitude) { return v_not_lt(magnitude, magnitude + magnitude); }

/* The inverse of such a magnitude. */
LANE_FN vreal extreme_inverse(vreal magnitude) {
    return v_real(v_bits(v_splat(REAL_INFINITY)) - v_bits(magnitude));
}

/* The larger part's magnitude, or NaN if a part is. */
LANE_FN vreal c_larger_part(vcomplex z) {
    return v_real(b_max(v_bits(v_abs(z.re)), v_bits(v_abs(z.im))));
}

/* The same, but as in Annex G an infinite part counts even beside a NaN. */
LANE_FN vreal c_size(vcomplex z) {
    return v_select(c_is_infinite(z), REAL_INFINITY, c_larger_part(z));
}

/* Annex G makes exceptions only for a NaN beside a zero or an infinity. Any other gives NaN in both
 * parts, as every main path does by itself. Only zeros and infinities equal their doubles. */
LANE_FN vmask is_plain_nan(vcomplex z) {
    const vcomplex twice = c_make(z.re + z.re, z.im + z.im);
    return m_and(v_is_nan(z.re + z.im), m_and(v_ne(twice.re, z.re), v_ne(twice.im, z.im)));
}

LANE_FN vmask either_is_not_finite(vcomplex a, vcomplex b) {
    return v_is_nan(v_fma(a.re, 0, v_fma(a.im, 0, v_fma(b.re, 0, b.im * 0))));
}

/* As vresult, but with a short way for those values. A rare lane is excused from the rare path if
 * it is right in `amended`, which is `value` with some rare lanes replaced. These two are computed
 * only once a lane is rare, so they cost ordinary data nothing. */
typedef struct {
    vcomplex value, amended;
    vmask rare, excused;
} cresult;

LANE_FN cresult make_cresult(vcomplex value, vcomplex amended, vmask rare, vmask excused) {
    const cresult result = {value, amended, rare, excused};
    return result;
}

LANE_FN cresult c_except_where(vmask rare, vcomplex value) {
    return make_cresult(value, value, rare, m_none());
}

LANE_FN cresult excusing(vmask right, cresult result) {
    return make_cresult(result.value, result.amended, result.rare, m_or(result.excused, right));
}

/* Rare lanes take the value w, which must be right where `right` is true. */
LANE_FN cresult amending(vmask right, vcomplex w, cresult result) {
    return make_cresult(result.value, c_select(result.rare, w, result.amended), result.rare,
                        m_or(result.excused, right));
}

/* The lanes `where`, all of them rare, take the value w, which is right for them. */
LANE_FN cresult mending(vmask where, vcomplex w, cresult result) {
    return make_cresult(result.value, c_select(where, w, result.amended), result.rare,
                        m_or(result.excused, where));
}

/* Applies a last step of the formula, which may depend on the input z. */
#define finishing(step, result, z) \
    with_values(result, step((result).value, z), step((result).amended, z))

LANE_FN cresult with_values(cresult result, vcomplex value, vcomplex amended) {
    return make_cresult(value, amended, result.rare, result.excused);
}

LANE_FN cresult swapped(cresult result) {
    return with_values(result, c_swap(result.value), c_swap(result.amended));
}
