/* log x = k ln2 + log(1 + f), for x = 2^k (1 + f), by the series of common/log_core.h.
 *
 * log(1 + f) is rounded before k ln2 is added, yet the two roundings never cost half an ULP each.
 * Either the first is at a finer place than the result's last, or it is at the same place, and then
 * the addition is exact. The float nearest to ln2 happens to be within 0.04 ULP of it, so only
 * doubles need a second word.
 *
 * The second stage serves zeros, infinities and NaN, and only positive subnormal numbers are rare.
 *
 * `table` is the method of common/log_table.h. It adds k to the table's base-2 logarithm, and
 * multiplies that sum by ln2 in the last step.
 *
 * Largest errors in ULP, over all floats and over sampled doubles:
 *     poly   f32 0.96 at 0x1.486302p-1     f64 0.89 at 0x1.67137aade8ce3p+0
 *     table  f32 0.72 at 0x1.f4dcbap-1     f64 0.80 at 0x1.eed926ed2be72p-1
 */
#pragma once

#include "math/common/log_core.h"
#include "math/common/log_table.h"
#include "math/shapes/staged.h"

LANE_FN vresult log_poly(vreal x, bool settling) {
    return log_staged_result(natural_log(log_split_staged(x, settling)), x, settling);
}

RARE_FN vreal log_rare(vreal x) { return natural_log(log_split_subnormal(x)); }

#if LANES_EXTENDED
LANE_FN vresult log_table(vreal x) {
    const log_step step = log_step_of(x);
    const vreal r = step.r, head = step.exponent + v_lookup(LOG2_STEP_HI, step.index);
    const vreal entry = v_lookup(LOG_STEP_LO, step.index);
    const vreal lo = BY_WIDTH(entry, v_fma(head, LOG_LN2_LO, entry));
    const vreal tail = v_fma(r * r, v_polynomial(r, LOG_STEP_SERIES), lo);
    return everywhere(v_fma(head, LOG_LN2_HI, r + tail));
}
#endif

/* clang-format off */
#define REAL_LOG_KERNELS(X) \
    X(LOG, poly, unary_staged, log_poly, log_rare, 4, PORTABLE) \
    IF_EXTENDED(X(LOG, table, unary, log_table, NULL, 4, 0))
/* clang-format on */
