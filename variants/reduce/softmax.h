/* softmax, log_softmax and logsumexp. The first pass finds a row's maximum m, and the second adds
 * up e^(x - m).
 *
 * x - m is not rounded on the way, as many equal terms would all carry the same error into the sum.
 * Each of x and m is reduced as for exp, to a multiple of ln2 and a small remainder, and those are
 * subtracted. So the maximum's own term is exactly 1. Where m is too large for that, it is
 * subtracted first, which is then exact for every x whose term does not vanish. */
#pragma once

#include "math/real/exp.h"
#include "math/real/log.h"
#include "reduce/results.h"

enum { OUTCOME = ELT_RESULT, MAXIMUM, SHIFT, FLOOR, STEPS, REMAINDER };

LANE_FN vmask split_maximum(const elt_batch *batch, vtotal t, vfacts *f) {
    (void)batch;
    const vreal shift = v_keep(v_ge(v_abs(t.largest), 2 * EXP_SATURATED), t.largest);
    const vreal rest = t.largest - shift;
    f->at[MAXIMUM] = t.largest;
    f->at[SHIFT] = shift;
    f->at[FLOOR] = rest - EXP_SATURATED;
    f->at[STEPS] = v_round(rest * EXP_LOG2_E);
    f->at[REMAINDER] = exp_reduce(rest, f->at[STEPS]);
    return m_none();
}

LANE_FN vreal exp_below_maximum(vreal x, vfacts f) {
    const vreal held = v_max(f.at[FLOOR], x - f.at[SHIFT]);
    const vreal shifted = v_fma(held - f.at[REMAINDER], EXP_LOG2_E, EXP_SCALING_SHIFT);
    const vreal r = exp_reduce(held, shifted - EXP_SCALING_SHIFT) - f.at[REMAINDER];
    return exp_scale(v_polynomial(r, EXP_POLY), shifted - f.at[STEPS]);
}

LANE_FN vmask invert_sum(const elt_batch *batch, vtotal t, vfacts *f) {
    (void)batch;
    const vdouble inverse =
        dw_divide(dw_make(v_splat((real)1), v_splat((real)0)), sum_over(t.first, 1));
    f->at[OUTCOME] = inverse.hi + inverse.lo;
    return m_none();
}

LANE_FN vmask log_of_sum(const elt_batch *batch, vtotal t, vfacts *f) {
    (void)batch;
    const vdouble sum = sum_over(t.first, 1);
    f->at[OUTCOME] = natural_log(log_split(sum.hi)) + sum.lo / sum.hi;
    return m_none();
}

LANE_FN vmask log_of_whole_sum(const elt_batch *batch, vtotal t, vfacts *f) {
    const vreal maximum = f->at[MAXIMUM];
    log_of_sum(batch, t, f);
    f->at[OUTCOME] = v_select(v_is_infinite(maximum), maximum, maximum + f->at[OUTCOME]);
    return m_none();
}

LANE_FN vreal share_of_sum(vreal term, vfacts f) { return vanishing_product(term, f.at[OUTCOME]); }
LANE_FN vreal log_of_share(vreal x, vfacts f) { return (x - f.at[MAXIMUM]) - f.at[OUTCOME]; }
