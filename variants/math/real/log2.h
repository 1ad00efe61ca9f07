/* log2 x = k + log2(1 + f), for x = 2^k (1 + f), which is exact where x is a power of two.
 *
 * `poly` takes the series of common/log_bases.h, and only positive subnormal numbers are rare.
 * `table` is the method of common/log_table.h. In both, the last addition is either exact or rounds
 * at a coarser place than the step before it, so the two never cost half an ULP each.
 *
 * Largest errors in ULP, over all floats and over sampled doubles:
 *     poly   f32 0.89 at 0x1.69fbdap-1     f64 0.89 at 0x1.6894699993cbbp-1
 *     table  f32 0.81 at 0x1.0e8656p+0     f64 0.82 at 0x1.1f4cb3cfff339p+0
 */
#pragma once

#include "math/common/log_bases.h"
#include "math/common/log_table.h"
#include "math/shapes/staged.h"

LANE_FN vreal log2_of_parts(log_argument x) {
    const vdouble s = log_quotient(x.mantissa - 1);
    const vreal tail = v_fma(s.hi, v_polynomial(s.hi * s.hi, LOG2_SERIES), s.lo * (LOG2_SLOPE / 2));
    return x.exponent + v_fma(s.hi, LOG2_SLOPE, tail);
}

LANE_FN vresult log2_poly(vreal x, bool settling) {
    return log_staged_result(log2_of_parts(log_split_staged(x, settling)), x, settling);
}

RARE_FN vreal log2_rare(vreal x) { return log2_of_parts(log_split_subnormal(x)); }

#if LANES_EXTENDED
LANE_FN vresult log2_table(vreal x) {
    const log_step step = log_step_of(x);
    const vreal r = step.r, head = step.exponent + v_lookup(LOG2_STEP_HI, step.index);
    const vreal lo = v_lookup(LOG2_STEP_LO, step.index);
    const vreal tail = v_fma(r, v_polynomial(r, LOG2_STEP_SERIES), lo);
    return everywhere(head + v_fma(r, LOG2_SLOPE / 2, tail));
}
#endif

/* clang-format off */
#define REAL_LOG2_KERNELS(X) \
    X(LOG2, poly, unary_staged, log2_poly, log2_rare, 4, PORTABLE) \
    IF_EXTENDED(X(LOG2, table, unary, log2_table, NULL, 4, 0))
/* clang-format on */
