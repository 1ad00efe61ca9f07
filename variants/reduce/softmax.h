/* softmax, log_softmax and logsumexp. The first pass finds a row's maximum m, and the second adds
 * up e^(x - m).
 *
 * x - m is not rounded on the way, as many equal terms would all carry the same error into the sum.
 * Each of x and m is reduced as for exp, to a multiple of ln2 and a small remainder, and those are
 * subtracted. So the maximum's own term is exactly 1. Where m is too large for that, it is
 * subtracted first, which is then exact for every x whose term does not vanish. */
#pragma once

#include "math/common/exp_scale.h"
#include "math/common/log_core.h"
#include "reduce/results.h"

#include "math/real/generated/exp.h"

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

/* Step by step through all terms, as the CPU does not look far enough ahead to overlap them. */
LANE_FN void exps_below_maximum(int groups, vreal x[][GROUP], const vfacts f[]) {
    vreal n[2][GROUP], r[2][GROUP];
    IN_EACH_TERM x[g][i] = v_max(f[g].at[FLOOR], x[g][i] - f[g].at[SHIFT]);
    IN_EACH_TERM n[g][i] = v_round(v_fms(x[g][i], EXP_LOG2_E, f[g].at[REMAINDER] * EXP_LOG2_E));
    IN_EACH_TERM r[g][i] = exp_reduce(x[g][i], n[g][i]) - f[g].at[REMAINDER];
    IN_EACH_TERM x[g][i] = v_splat(EXP_POLY[COUNT_OF(EXP_POLY) - 1]);
    UNROLLED for (int k = COUNT_OF(EXP_POLY) - 2; k >= 0; k--) {
        IN_EACH_TERM x[g][i] = v_fma(x[g][i], r[g][i], EXP_POLY[k]);
    }
    IN_EACH_TERM x[g][i] = vanishing_ldexp(x[g][i], n[g][i] - f[g].at[STEPS]);
}

LANE_FN vmask invert_sum(const elt_batch *batch, vtotal t, vfacts *f) {
    (void)batch;
    const vdouble inverse =
        dw_divide(dw_make(v_splat((real)1), v_splat((real)0)), sum_over(t.first, 1));
    f->at[OUTCOME] = inverse.hi + inverse.lo;
    return m_none();
}

/* Beside an infinite maximum the sum is NaN, and the maximum alone decides each result. */
LANE_FN vmask log_of_sum(const elt_batch *batch, vtotal t, vfacts *f) {
    (void)batch;
    const vdouble sum = sum_over(t.first, 1);
    const vreal logarithm = natural_log(log_split(sum.hi)) + sum.lo / sum.hi;
    f->at[OUTCOME] = v_select(v_is_infinite(f->at[MAXIMUM]), (real)0, logarithm);
    return m_none();
}

LANE_FN vmask log_of_whole_sum(const elt_batch *batch, vtotal t, vfacts *f) {
    log_of_sum(batch, t, f);
    f->at[OUTCOME] = f->at[MAXIMUM] + f->at[OUTCOME];
    return m_none();
}

LANE_FN vreal share_of_sum(vreal term, vfacts f) { return vanishing_product(term, f.at[OUTCOME]); }
LANE_FN vreal log_of_share(vreal x, vfacts f) { return (x - f.at[MAXIMUM]) - f.at[OUTCOME]; }
