/* softmax, log_softmax and logsumexp. The first pass finds a row's maximum m, and the second adds
 * up the terms e^x 2^k, where the whole number k brings the term of m near LARGEST_TERM.
 *
 * x - m would be rounded, and many equal terms would all carry that error into the sum. A power of
 * two costs no accuracy, and cancels from the results. Where m is too large for exp's reduction it
 * is subtracted after all, which is then exact for every x whose share does not vanish.
 *
 * x is raised to m - EXP_SATURATED, whose share still vanishes. So every term is a normal number,
 * and is scaled by adding to its exponent field. Beside a maximum that is not finite the terms mean
 * nothing, and that maximum decides each result. */
#pragma once

#include "math/common/exp_scale.h"
#include "math/common/log_core.h"
#include "reduce/conclusions.h"

#include "math/real/generated/exp.h"

enum { OUTCOME = ELT_RESULT, OUTCOME_LO, MAXIMUM, SHIFT, FLOOR, ROUNDER };
enum { LARGEST_TERM = BY_WIDTH(64, 512) }; /* as a power of two */

/* Adding the ROUNDER to x / ln2 rounds that to a whole n, and leaves n + k in the low bits. */
LANE_FN vmask scale_by_maximum(const elt_batch *batch, vtotal t, vfacts *f) {
    (void)batch;
    const vreal shift = v_keep(v_ge(v_abs(t.largest), 2 * EXP_SATURATED), t.largest);
    const vreal rest = t.largest - shift;
    f->at[MAXIMUM] = t.largest;
    f->at[SHIFT] = shift;
    f->at[FLOOR] = rest - EXP_SATURATED;
    f->at[ROUNDER] = (ROUNDING_SHIFT + LARGEST_TERM) - v_round(rest * EXP_LOG2_E);
    return m_none();
}

/* Step by step through all terms, as the CPU does not look far enough ahead to overlap them. */
LANE_FN void scaled_exps(int groups, vreal x[][GROUP], const vfacts f[]) {
    vreal rounded[MOST_GROUPS][GROUP], r[MOST_GROUPS][GROUP];
    IN_EACH_TERM x[k][i] = v_max(f[k].at[FLOOR], x[k][i] - f[k].at[SHIFT]);
    IN_EACH_TERM rounded[k][i] = v_fma(x[k][i], EXP_LOG2_E, f[k].at[ROUNDER]);
    IN_EACH_TERM r[k][i] = exp_reduce(x[k][i], rounded[k][i] - f[k].at[ROUNDER]);
    IN_EACH_TERM x[k][i] = v_splat(EXP_POLY[COUNT_OF(EXP_POLY) - 1]);
    UNROLLED for (int c = COUNT_OF(EXP_POLY) - 2; c >= 0; c--) {
        IN_EACH_TERM x[k][i] = v_fma(x[k][i], r[k][i], EXP_POLY[c]);
    }
    IN_EACH_TERM x[k][i] = v_real(v_bits(x[k][i]) + (v_bits(rounded[k][i]) << FRACTION_BITS));
}

/* In two words, so that a term which is the whole sum has a share of exactly 1. */
LANE_FN vmask invert_sum(const elt_batch *batch, vtotal t, vfacts *f) {
    (void)batch;
    const vreal zero_or_nan = 0 * f->at[MAXIMUM];
    const vdouble inverse = dw_divide(dw_make(v_splat((real)1), zero_or_nan), sum_over(t.first, 1));
    f->at[OUTCOME] = inverse.hi;
    f->at[OUTCOME_LO] = inverse.lo;
    return m_none();
}

/* log(x (1 + excess)), where the excess is tiny. It joins the smallest terms. */
LANE_FN vreal log_with_excess(vreal x, vreal excess) {
    const log_argument parts = log_split(x);
    const vreal k = parts.exponent, f = parts.mantissa - 1;
    return v_fma(k, EXP_LN2_HI, f + log_tail(f, v_fma(k, EXP_LN2_LO, excess)));
}

/* Of the sum over the maximum's own term, so it is exactly 0 if that term is the whole sum. */
LANE_FN vmask log_of_sum(const elt_batch *batch, vtotal t, vfacts *f) {
    (void)batch;
    vreal own[1][GROUP] = {{f->at[MAXIMUM]}};
    scaled_exps(1, own, f);
    const vdouble sum = sum_over(t.first, 1);
    const vreal ratio = sum.hi / own[0][0];
    const vreal excess = (v_fnma(ratio, own[0][0], sum.hi) + sum.lo) / sum.hi;
    f->at[OUTCOME] = v_keep(v_le(v_abs(f->at[MAXIMUM]), REAL_MAX), log_with_excess(ratio, excess));
    return m_none();
}

LANE_FN vmask log_of_whole_sum(const elt_batch *batch, vtotal t, vfacts *f) {
    log_of_sum(batch, t, f);
    f->at[OUTCOME] = f->at[MAXIMUM] + f->at[OUTCOME];
    return m_none();
}

LANE_FN vreal share_of_sum(vreal term, vfacts f) {
    return v_fma(term, f.at[OUTCOME], vanishing_product(term, f.at[OUTCOME_LO]));
}

LANE_FN vreal log_of_share(vreal x, vfacts f) { return (x - f.at[MAXIMUM]) - f.at[OUTCOME]; }
