/* What the logarithms share. With x = 2^k (1 + f), where 1 + f lies between sqrt(1/2) and sqrt(2),
 *
 *     log x = k ln2 + 2 atanh s,   where s = f / (2 + f).
 *
 * |s| is under 0.172 and atanh is odd, so a short series serves: 2 atanh s = 2s + s^3 P(s^2).
 * s has been rounded twice, which its leading term cannot afford. But 2s = f - s f, so
 *
 *     log(1 + f) = f - s (f - s^2 P(s^2)),
 *
 * where f is exact, and what is taken from it is at most a fifth of the result. */
#pragma once

#include "math/double_word.h"

#include "math/common/generated/log_core.h"

#define FRACTION_FIELD (((ubits)1 << FRACTION_BITS) - 1)

/* x = 2^exponent mantissa */
typedef struct {
    vreal exponent, mantissa;
} log_argument;

/* The bits of x, with a carry into the exponent field where its mantissa is past twice `least`. */
LANE_FN vbits log_carried(vreal x, real least) {
    return v_bits(x) + (v_bits(v_splat((real)1)) - v_bits(v_splat(least)));
}

/* For a positive normal x. The exponent also carries most special cases: it is infinite for
 * +infinity, and NaN for NaN and for a negative x. The mantissa is always within its range, which
 * is from `least_mantissa` to twice that. */
LANE_FN log_argument log_split_from(vreal x, real least_mantissa) {
    const vbits moved = log_carried(x, least_mantissa);
    /* The field counts in sixteens. A finite x REAL_MIN is under 4, so it is rounded away. */
    const vreal shifted = v_real(moved >> FRACTION_BITS | v_bits(v_splat(16 * ROUNDING_SHIFT)));
    const vreal field = v_select_by_sign(x, REAL_NAN, v_fma(x, REAL_MIN, shifted));
    const log_argument parts = {v_fms(field, (real)1 / 16, ROUNDING_SHIFT + EXPONENT_BIAS),
                                v_real((moved & FRACTION_FIELD) + v_bits(v_splat(least_mantissa)))};
    return parts;
}

LANE_FN log_argument log_split(vreal x) { return log_split_from(x, LOG_LEAST_MANTISSA); }

/* addend + log(1 + f) - f, with the last rounding at the size of that sum. */
LANE_FN vreal log_tail(vreal f, vreal addend) {
    const vreal s = f / (2 + f), square = s * s;
    return v_fnma(s, v_fnma(square, v_polynomial(square, LOG_SERIES), f), addend);
}

LANE_FN vreal natural_log(log_argument x) {
    const vreal k = x.exponent, f = x.mantissa - 1;
    return v_fma(k, LOG_LN2_HI, BY_WIDTH(log_tail(f, f), f + log_tail(f, k * LOG_LN2_LO)));
}

/* y, a logarithm of x in any base, mended where x is zero. */
LANE_FN vreal with_log_of_zero(vreal y, vreal x) { return v_select(v_eq(x, 0), -REAL_INFINITY, y); }

/* The addition takes the bits of these numbers, and no others, to the largest signed integers. */
LANE_FN vmask is_positive_subnormal(vreal x) {
    const ubits offset = SIGN_BIT - FRACTION_FIELD - 1;
    return b_gt(v_bits(x) + offset, offset);
}

/* The addition takes the bits of the positive normal numbers to the least signed integers. */
LANE_FN vmask is_not_positive_normal(vreal x) {
    const vbits offset = SIGN_BIT - v_bits(v_splat(REAL_MIN));
    return b_gt(v_bits(x) + offset, v_bits(v_splat(REAL_MAX)) + offset);
}

/* A positive subnormal x is 2^SUBNORMAL_EXPONENT times this, which is normal. A product would give
 * the same, but many CPUs are slow to multiply subnormal numbers. */
#define SUBNORMAL_EXPONENT ((real)(1 - EXPONENT_BIAS))
LANE_FN vreal lift_subnormal(vreal x) { return v_real(v_bits(x) | v_bits(v_splat((real)1))) - 1; }

LANE_FN log_argument log_split_subnormal(vreal x) {
    log_argument parts = log_split(lift_subnormal(x));
    parts.exponent = parts.exponent + SUBNORMAL_EXPONENT;
    return parts;
}

/* A logarithm in two stages (see shapes/staged.h). The first serves only positive normal numbers,
 * and the second all but the positive subnormal ones. */
LANE_FN log_argument log_split_staged(vreal x, bool settling) {
    log_argument parts = log_split(x);
    if (!settling) {
        const vbits field = log_carried(x, LOG_LEAST_MANTISSA) >> FRACTION_BITS;
        parts.exponent =
            v_real(field | v_bits(v_splat(ROUNDING_SHIFT))) - (ROUNDING_SHIFT + EXPONENT_BIAS);
    }
    return parts;
}

LANE_FN vresult log_staged_result(vreal y, vreal x, bool settling) {
    if (settling)
        return except_where(is_positive_subnormal(x), with_log_of_zero(y, x));
    return except_where(is_not_positive_normal(x), y);
}
