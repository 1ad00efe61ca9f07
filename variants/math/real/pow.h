/* |x|^y = 2^t, where t = y log2|x|. An absolute error in t is a relative one in the result, and t
 * may be as large as an exponent, so the logarithm needs about 10 bits more than a float has, or 13
 * more than a double. It is kept in two words.
 *
 * The logarithm. With |x| = 2^k m, let c be m rounded to POW_STEP_BITS binary places. Then
 *
 *     log2|x| = k + log2 c + (2 / ln2) atanh s,   where s = (m - c) / (m + c).
 *
 * A table gives log2 c. The division's remainder gives s a second word, and s is so small that one
 * word serves for the rest of the series. Near |x| = 1, k + log2 c is exactly 0, so the relative
 * error stays small there too, however large y is.
 *
 * The exponential. t = n + j/4 + r with |r| <= 1/8. A table gives 2^(j/4) in two words, and a
 * polynomial 2^r - 1. As the error is under 1 ULP, a power that the dtype can hold is exact.
 *
 * The first stage serves a positive x and a normal result. In the second, Annex F's special cases
 * follow from giving zero and infinity their infinite logarithms, and taking 0 times anything as 0.
 * Only a subnormal x is then rare.
 *
 * `table` is the same method with tables that fill two registers of AVX-512, and with sixteenths
 * in place of quarters. The instructions that split x and scale the result take any number, so
 * its second stage has only the sign and the limits to see to.
 *
 * Largest errors found, in ULP:
 *     poly   f32 0.84 at 0x1.0c52acp+0, -0x1.d0f366p+10
 *            f64 0.79 at 0x1.f57bf1b6c03afp-1, 0x1.0ab909b4ec279p+15
 *     table  f32 0.83 at 0x1.ffdbeap-1, 0x1.3643ecp+18
 *            f64 0.82 at 0x1.0849b77be4967p+0, -0x1.5b74d9fefb898p+14
 */
#pragma once

#include "math/common/log_core.h"
#include "math/common/pow_sign.h"
#include "math/common/vanishing.h"
#include "math/shapes/staged.h"

#include "math/real/generated/exp2.h"
#include "math/real/generated/pow.h"

/* From here on 2^t has long overflowed, or has vanished for -t. */
#define POW_SATURATED BY_WIDTH(192.0f, 1536.0)

#define POW_QUARTERS_SHIFT (ROUNDING_SHIFT / 4)

/* log2(1 + j/N) - j/N, where N is 2^POW_STEP_BITS and j is `steps` mod N. */
LANE_FN vdouble pow_log_entry(vbits steps) {
#if LANE_BITS == 32
    return dw_make(v_lookup(POW_LOG_HI, steps), v_lookup(POW_LOG_LO, steps));
#else
    vreal row[ROW_LENGTH];
    v_gather_row(POW_LOG_ROWS, (steps + steps) & (ubits)(COUNT_OF(POW_LOG_ROWS) - 1), row);
    return dw_make(row[0], row[1]);
#endif
}

/* hi + lo, which still lacks the series in s. */
typedef struct {
    vreal hi, lo, s;
} pow_logarithm;

/* head + log2(m / c) */
LANE_FN pow_logarithm pow_add_ratio(vdouble head, vreal m, vreal c) {
    /* m + c is rounded, so the remainder takes it as 2c + f. */
    const vreal f = m - c, inverse = 1 / (m + c), s = f * inverse;
    const vreal s_lo = v_fnma(s, f, v_fnma(s, c + c, f)) * inverse;
    const vreal hi = v_fma(s, POW_SLOPE, head.hi);
    const vreal lo = v_fma(s, POW_SLOPE, head.hi - hi) + head.lo;
    const pow_logarithm sum = {hi, v_fma(s_lo, POW_SLOPE, lo), s};
    return sum;
}

/* log2(x) + extra, for a positive normal x and a whole `extra`. The low word holds the series'
 * cubic term, so it may be far more than an ULP of the high one. */
LANE_FN vdouble pow_log2(vreal x, real extra) {
    const int dropped = FRACTION_BITS - POW_STEP_BITS;
    const ubits half_step = (ubits)1 << (dropped - 1);
    const real shift = ROUNDING_SHIFT / (1 << POW_STEP_BITS);
    const vbits rounded = v_bits(x) + half_step, steps = rounded >> dropped;
    const vbits mantissa = (rounded & FRACTION_FIELD) | v_bits(v_splat((real)1));
    const vreal m = v_real(mantissa - half_step), c = v_real(mantissa & ~(2 * half_step - 1));

    /* Read as a fixed-point number, `steps` is k + c - 1, and the table has the rest of log2 c. */
    const vdouble entry = pow_log_entry(steps);
    const vreal coarse = v_real(steps | v_bits(v_splat(shift))) - (shift + EXPONENT_BIAS - extra);
    const pow_logarithm sum = pow_add_ratio(dw_make(coarse + entry.hi, entry.lo), m, c);
    return dw_make(sum.hi, v_fma(sum.s, v_polynomial(sum.s * sum.s, POW_LOG_SERIES), sum.lo));
}

/* 2^(y logarithm - floor(quarters)), where `shifted` is quarters + POW_QUARTERS_SHIFT. */
LANE_FN vreal pow_exp2_unscaled(vreal y, vdouble logarithm, vreal shifted) {
    const vreal quarters = shifted - POW_QUARTERS_SHIFT;
    const vreal r = v_fma(y, logarithm.lo, v_fms(y, logarithm.hi, quarters));
    const vreal hi = v_lookup(POW_EXP_HI, v_bits(shifted));
    const vreal lo = v_lookup(POW_EXP_LO, v_bits(shifted));
    return v_fma(hi, v_fma(r, v_polynomial(r, POW_EXP_SERIES), lo), hi);
}

/* size^y for a size that is not negative, given what pow_log2 makes of it. */
LANE_FN vreal pow_of_size(vreal size, vreal y, vdouble logarithm) {
    const vreal finite = logarithm.hi + logarithm.lo;
    /* The maximum differs from `finite` only for an infinite size or NaN. */
    const vreal any = v_select(v_eq(size, 0), -REAL_INFINITY, v_max(finite, size - REAL_MAX));
    /* 1^y and size^0 are 1, even if the other operand is infinite or NaN. */
    const vreal factor = v_keep(v_ne(size, 1), y), t = factor * v_keep(v_ne(y, 0), any);
    const vreal clamped = v_min(POW_SATURATED, v_max(-POW_SATURATED, t));
    const vreal shifted = clamped + POW_QUARTERS_SHIFT;
    /* Where t was clamped, r is -t. The polynomial's degree is even, so it stays positive there,
     * and it grows too slowly to undo the scaling. */
    const vreal unscaled = pow_exp2_unscaled(v_keep(v_eq(clamped, t), factor), logarithm, shifted);
    return vanishing_ldexp(unscaled, v_floor(shifted - POW_QUARTERS_SHIFT));
}

LANE_FN vresult pow_poly(vreal x, vreal y, bool settling) {
    if (settling) {
        const vreal size = v_abs(x);
        return except_where(is_positive_subnormal(size),
                            with_sign_of_base(pow_of_size(size, y, pow_log2(size, 0)), x, y));
    }
    const vdouble logarithm = pow_log2(x, 0);
    const vreal t = y * (logarithm.hi + logarithm.lo), shifted = t + POW_QUARTERS_SHIFT;
    const vbits exponent = v_bits(shifted) >> 2 << FRACTION_BITS;
    return except_where(m_or(is_not_positive_normal(x), v_not_lt(v_abs(t), EXPONENT_BIAS - 2)),
                        v_real(v_bits(pow_exp2_unscaled(y, logarithm, shifted)) + exponent));
}

RARE_FN vreal pow_rare(vreal x, vreal y) {
    const vreal lifted = lift_subnormal(v_abs(x));
    return with_sign_of_base(pow_of_size(lifted, y, pow_log2(lifted, SUBNORMAL_EXPONENT)), x, y);
}

#if LANES_EXTENDED
/* The low word is NaN where the logarithm is infinite. */
LANE_FN vdouble pow_table_log2(vreal exponent, vreal m) {
    const real shift = ROUNDING_SHIFT / COUNT_OF(POW_TABLE_HI);
    const vreal shifted = m + shift, c = shifted - shift;
    const vreal head = (exponent + c) + v_lookup(POW_TABLE_HI, v_bits(shifted));
    const vreal head_lo = v_lookup(POW_TABLE_LO, v_bits(shifted));
    const pow_logarithm sum = pow_add_ratio(dw_make(head, head_lo), m, c);
    return dw_make(sum.hi, v_fma(sum.s, v_polynomial(sum.s * sum.s, POW_TABLE_LOG), sum.lo));
}

/* |x|^y, where that is 0, 1, infinity or NaN. Then a rough logarithm serves. */
LANE_FN vreal pow_limit(vreal exponent, vreal m, vreal y) {
    const vreal logarithm = exponent + (m - 1);
    const vmask not_one = m_and(v_ne(y, 0), v_ne(logarithm, 0));
    return v_scale(v_splat((real)1), v_keep(not_one, y * logarithm));
}

/* r is tiny unless t is huge or NaN. Until r reaches 2 the polynomial is positive, and the scaling
 * overflows or underflows as it should. */
LANE_FN vresult pow_table(vreal x, vreal y, bool settling) {
    const real shift = ROUNDING_SHIFT / 16;
    const vreal exponent = v_exponent(x), m = v_mantissa(x);
    const vdouble logarithm = pow_table_log2(exponent, m);
    const vreal shifted = v_fma(y, logarithm.hi + logarithm.lo, shift), n = shifted - shift;
    const vreal r = v_fma(y, logarithm.lo, v_fms(y, logarithm.hi, n));
    const vreal hi = v_lookup(EXP2_HI, v_bits(shifted));
    const vreal excess =
        v_fma(r, v_polynomial(r, POW_TABLE_EXP), v_lookup(EXP2_LO, v_bits(shifted)));
    const vreal power = v_scale(v_fma(hi, excess, hi), n);

    const vbits two_or_more = v_bits(v_splat((real)2));
    if (!settling)
        return except_where(b_test(v_bits(v_copysign(r, x)), two_or_more | SIGN_BIT), power);
    const vreal size = v_select(b_test(v_bits(r), two_or_more), pow_limit(exponent, m, y), power);
    return everywhere(with_sign_of_base(size, x, y));
}
#endif

/* clang-format off */
#define REAL_POW_KERNELS(X) \
    X(POW, poly, binary_staged, pow_poly, pow_rare, BY_REGISTERS(4, 2), PORTABLE) \
    IF_EXTENDED(X(POW, table, binary_staged, pow_table, NULL, 4, DEEP))
/* clang-format on */
