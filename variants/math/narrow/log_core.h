/* What the 16-bit logarithms share. With x = 2^k m, where m lies between 3/4 and 3/2,
 *
 *     log x = k log 2 + s P(s^2),   where s = (m - 1) / (m + 1).
 *
 * The polynomial P stands for the series of 2 atanh(s) / s, over the logarithm of the base. */
#pragma once

#include "math/common/log_core.h"
#include "math/narrow/common.h"

/* As log_split, except that NaN may be in either part. AVX-512 splits any number, and gives zero
 * an exponent of -infinity. */
LANE_FN log_argument narrow_log_split(vreal x) {
#if LANES_EXTENDED
    const vreal m = v_log_mantissa(x, AROUND_ONE);
    /* The product is quicker, but it would overflow for the largest bf16. */
    const vreal k = BY_FORMAT(v_exponent(x) - v_exponent(m), v_exponent(x * (4.0f / 3)));
    const log_argument parts = {k, m};
    return parts;
#else
    return log_split_from(x, 0.75f);
#endif
}

LANE_FN log_argument narrow_log_split_subnormal(vreal x) {
    log_argument parts = narrow_log_split(lift_subnormal(x));
    parts.exponent = parts.exponent + SUBNORMAL_EXPONENT;
    return parts;
}

LANE_FN vreal narrow_log_quotient(log_argument x) { return (x.mantissa - 1) / (x.mantissa + 1); }

/* y, a logarithm of x, with what narrow_log_split left undone. No f16 is subnormal as a float. */
LANE_FN vresult narrow_log_finished(vreal y, vreal x) {
    if (LANES_EXTENDED)
        return everywhere(y);
    return except_where(BY_FORMAT(is_positive_subnormal(x), m_none()), with_log_of_zero(y, x));
}
