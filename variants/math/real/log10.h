/* log10 x = k log10(2) + log10(1 + f), for x = 2^k (1 + f). log10(2) is in two words, and k times
 * the first is exact. The rest is as in log2.h. Every power of ten that the dtype can hold gets its
 * exact logarithm.
 *
 * Largest errors in ULP, over all floats and over sampled doubles:
 *     poly   f32 0.88 at 0x1.53a386p-1     f64 0.88 at 0x1.539c9039ac31bp-1
 *     table  f32 0.91 at 0x1.100048p+0     f64 0.83 at 0x1.1f66bf5ca520ep+0
 */
#pragma once

#include "math/common/log_bases.h"
#include "math/common/log_table.h"
#include "math/shapes/staged.h"

LANE_FN vreal log10_of_parts(log_argument x) {
    const vdouble s = log_quotient(x.mantissa - 1);
    const vreal lo = v_fma(s.lo, LOG10_SLOPE / 2, x.exponent * LOG10_OF_2_LO);
    const vreal tail = v_fma(s.hi, v_polynomial(s.hi * s.hi, LOG10_SERIES), lo);
    return v_fma(x.exponent, LOG10_OF_2_HI, v_fma(s.hi, LOG10_SLOPE, tail));
}

LANE_FN vresult log10_poly(vreal x, bool settling) {
    return log_staged_result(log10_of_parts(log_split_staged(x, settling)), x, settling);
}

RARE_FN vreal log10_rare(vreal x) { return log10_of_parts(log_split_subnormal(x)); }

#if LANES_EXTENDED
LANE_FN vresult log10_table(vreal x) {
    const log_step step = log_step_of(x);
    const vreal k = step.exponent, r = step.r;
    const vreal head = v_fma(k, LOG10_OF_2_HI, v_lookup(LOG10_STEP_HI, step.index));
    const vreal lo = v_fma(k, LOG10_OF_2_LO, v_lookup(LOG10_STEP_LO, step.index));
    const vreal tail = v_fma(r, v_polynomial(r, LOG10_STEP_SERIES), lo);
    return everywhere(head + v_fma(r, LOG10_SLOPE / 2, tail));
}
#endif

/* clang-format off */
#define REAL_LOG10_KERNELS(X) \
    X(LOG10, poly, unary_staged, log10_poly, log10_rare, 4, PORTABLE) \
    IF_EXTENDED(X(LOG10, table, unary, log10_table, NULL, 4, 0))
/* clang-format on */
