/* With a = |x| and t = x - 1,
 *
 *     asinh a = log(a + sqrt(a^2 + 1)),
 *     acosh x = log(x + sqrt(t^2 + 2t)),
 *     atanh a = (log(1 + a) - log(1 - a)) / 2.
 *
 * Roots, sums and logarithms are all pairs, so each result rounds just once.
 *
 * Largest errors found:
 *     asinh  0.51 ULP at -0x1.e1492f5747ddcp-9
 *     acosh  0.51 ULP at 0x1.000060ae125cdp+0
 *     atanh  0.51 ULP at 0x1.ca98b935482p-9
 */
#pragma once

#include "scalar/f64/log_core.h"

#define ROOT_IS_X 0x1p30    /* from here up, to every bit that counts */
#define RESULT_IS_X 0x1p-27 /* from here down, once it is rounded */

/* log(x + sqrt(u^2 + v)). The root is cut to 26 bits, and then mended by what its square misses.
 * That square is within a factor of 2 of the larger term, so their difference is exact. */
DOUBLE_FN double log_of_root_sum(double x, double u, double v) {
    if (RARELY(!(x < ROOT_IS_X)))
        return isfinite(x) ? rounded(log_pair(x, 1)) : x;
    const double root = sqrt(u * u + v), head = leading_26_bits(root);
    const double u_head = leading_26_bits(u), square = u_head * u_head;
    const double missing =
        ((at_least(v, square) - head * head) + at_most(v, square)) + (u - u_head) * (u + u_head);
    const double_pair sum = exact_sum(x, head);
    return rounded(log_of_pair(ordered_sum(sum.big, sum.small + missing / (head + root))));
}

DOUBLE_FN double asinh_in_doubles(double x) {
    const double a = fabs(x);
    return RARELY(a < RESULT_IS_X) ? x : copysign(log_of_root_sum(a, a, 1), x);
}

DOUBLE_FN double acosh_in_doubles(double x) {
    if (RARELY(x <= 1))
        return x == 1 ? 0 : (double)NAN;
    return log_of_root_sum(x, x - 1, 2 * (x - 1));
}

DOUBLE_FN double atanh_in_doubles(double x) {
    const double a = fabs(x);
    if (RARELY(!(a >= RESULT_IS_X && a < 1)))
        return a < 1 ? x : a == 1 ? x * (double)INFINITY : (double)NAN;
    const double_pair above = log_of_pair(ordered_sum(1, a));
    const double_pair below = log_of_pair(ordered_sum(1, -a));
    const double_pair sum = ordered_sum(-below.big, above.big);
    return copysign((sum.big + (sum.small + (above.small - below.small))) / 2, x);
}
