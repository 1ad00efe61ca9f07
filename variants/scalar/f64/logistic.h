/* The ops on d = 1 + e^x, which is kept as a pair. Rounding d costs a quotient up to 1 ULP, and its
 * logarithm nothing. Arguments at the ends of the range are left to long double.
 *
 * Largest errors found:
 *     sigmoid    1.51 ULP at 0x1.2ae919061fc3cp+3
 *     silu       1.50 ULP at 0x1.fe0824b4018bfp+4
 *     softplus   1.08 ULP at -0x1.24cab79ddb119p+5
 *     logaddexp  1.78 ULP at -0x1.4da870a787ecap-54, -0x1.25e4f7b2737f9p+5
 */
#pragma once

#include <stdbool.h>

#include "scalar/f64/exp_core.h"
#include "scalar/f64/log_core.h"
#include "scalar/real_ops.h"

DOUBLE_FN bool is_logistic_extreme(double x) { return RARELY(!(fabs(x) < 650)); }

DOUBLE_FN double_pair one_plus_exp(double x) {
    const double_pair e = exp_pair(exp_step_to(x), 0), sum = exact_sum(1, e.big);
    return ordered_sum(sum.big, sum.small + e.small);
}

DOUBLE_FN double sigmoid_in_doubles(double x) {
    return is_logistic_extreme(x) ? (double)op_sigmoid(x) : 1 / one_plus_exp(-x).big;
}

DOUBLE_FN double silu_in_doubles(double x) {
    const bool may_tie = RARELY(fabs(x) < 0x1p-1000 && x != 0);
    return is_logistic_extreme(x) || may_tie ? (double)op_silu(x) : x / one_plus_exp(-x).big;
}

DOUBLE_FN double softplus_in_doubles(double x) {
    return is_logistic_extreme(x) ? (double)op_softplus(x) : rounded(log_of_pair(one_plus_exp(x)));
}

DOUBLE_FN double logaddexp_in_doubles(double a, double b) {
    if (is_logistic_extreme(a - b))
        return (double)op_logaddexp(a, b);
    const double_pair gap = exact_sum(at_most(a, b), -at_least(a, b));
    const double_pair d = one_plus_exp(gap.big), y = log_of_pair(d);
    const double slope = ((d.big - 1) + d.small) / d.big;
    return at_least(a, b) + (y.big + (y.small + slope * gap.small));
}
