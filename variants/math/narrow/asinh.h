/* asinh x = log(x + root) for x >= 0, where root = sqrt(x^2 + 1), by the method of log_core.h.
 *
 * The sum would lose a small x. But while it is under 3/2, its s is also x / (1 + root). */
#pragma once

#include "math/common/ordinary.h"
#include "math/common/vanishing.h"
#include "math/narrow/log_core.h"

/* ln2 rounded down. With the nearest float, the search finds no polynomial for f16. */
#define ASINH_LN2 0x1.62e42ep-1f

LANE_FN vresult asinh_log(vreal x) {
    /* Both terms are halved, so that their sum is finite. Where the square is not, the root gives
     * way to a bound that is then as good. */
    const vreal half = v_abs(x) * 0.5f;
    const vreal root = v_min(ordinary_root(v_fma(half, half, 0.25f)), half + 1);
    const log_argument sum = narrow_log_split(half + root);
    const vmask small = v_lt(sum.exponent, 0);
    const vreal s = ordinary_quotient(v_select(small, half, sum.mantissa - 1),
                                      v_select(small, root + 0.5f, sum.mantissa + 1));
    const vreal y =
        v_fma(sum.exponent + 1, ASINH_LN2, s * v_polynomial(vanishing_product(s, s), ASINH_POLY));
    return everywhere(v_flip(y, v_sign(x)));
}

/* clang-format off */
#define NARROW_ASINH_KERNELS(X) \
    X(ASINH, log, unary, asinh_log, NULL, 2, SEARCHED)
/* clang-format on */
