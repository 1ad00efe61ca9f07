/* rms_norm and layer_norm, from the mean and the mean square of d = x scale - centre.
 *
 * The scale starts as 1 and the centre as 0, and for most rows that one pass will do. A row whose
 * squares overflow or vanish goes again, scaled by a power of two. So does one whose mean is large
 * beside its spread, with that mean for a centre: the variance would otherwise be lost in
 * cancellation. What the rounded centre leaves of the mean is subtracted in the last step.
 *
 * A row that is faint beside eps would underflow before a large weight brought it back. So a power
 * of two, the gain, moves from its factor to its weights. */
#pragma once

#include "reduce/conclusions.h"

enum { SCALE, CENTRE, FACTOR, OFFSET, GAIN };

/* The mean squares that need no scaling, and scales that bring the others among them. */
#define HUGE_SQUARE BY_WIDTH(0x1p100f, 0x1p900)
#define TINY_SQUARE BY_WIDTH(0x1p-80f, 0x1p-900)
#define SCALE_DOWN BY_WIDTH(0x1p-70f, 0x1p-600)
#define SCALE_UP BY_WIDTH(0x1p100f, 0x1p700)
#define SCALE_UP_BESIDE_EPS BY_WIDTH(0x1p40f, 0x1p450) /* whose square eps can bear */
#define LARGE_EPS BY_WIDTH(0x1p40f, 0x1p40)
#define LARGEST_SCALED_UP 0x1p20f
#define FAINT_FACTOR BY_WIDTH(0x1p24f, 0x1p53) /* which makes any subnormal normal */

static void start_unscaled(size_t rows, elt_facts *facts) {
    for (size_t row = 0; row < rows; row += LANES) {
        v_store(&facts->at[SCALE].REALS[row], v_splat((real)1));
        v_store(&facts->at[CENTRE].REALS[row], v_splat((real)0));
    }
}

LANE_FN vreal deviation(vreal x, vfacts f) { return v_fms(x, f.at[SCALE], f.at[CENTRE]); }

LANE_FN void deviations(int groups, vreal x[][GROUP], const vfacts f[]) {
    IN_EACH_TERM x[k][i] = deviation(x[k][i], f[k]);
}

/* 1 / sqrt(x), with one step of Newton's method for the low word and the two roundings. */
LANE_FN vreal dw_rsqrt(vdouble x) {
    const vreal r = 1 / v_sqrt(x.hi);
    const vdouble one = dw_multiply(x, dw_product(r, r));
    const vreal better = v_fma(r * (real)0.5, (1 - one.hi) - one.lo, r);
    return v_select(v_is_nan(better), r, better);
}

/* 1 where the row is in range, or has been scaled already. */
LANE_FN vreal further_scale(vreal mean_square, real eps, vfacts f) {
    const real up = eps < TINY_SQUARE ? SCALE_UP : eps < LARGE_EPS ? SCALE_UP_BESIDE_EPS : 1;
    const vmask is_tiny =
        m_and(v_lt(mean_square, TINY_SQUARE), v_lt(v_abs(f.at[CENTRE]), (real)LARGEST_SCALED_UP));
    const vreal scale =
        v_select(v_gt(mean_square, HUGE_SQUARE), SCALE_DOWN, v_select(is_tiny, up, (real)1));
    return v_select(v_eq(f.at[SCALE], (real)1), scale, (real)1);
}

/* Parts 1 / sqrt(spread) into the factor and the gain, which is 1 unless the row is faint. */
LANE_FN void set_factor(vreal whole, vreal mean_square, vfacts *f) {
    const vmask is_faint = m_and(v_lt(mean_square, TINY_SQUARE),
                                 m_and(v_gt(whole, (real)0), v_lt(whole, FAINT_FACTOR)));
    f->at[FACTOR] = whole;
    f->at[GAIN] = v_splat((real)1);
    if (!m_any(is_faint))
        return;
    const vreal power = v_real(v_bits(whole) & v_bits(v_splat(REAL_INFINITY)));
    f->at[GAIN] = v_select(is_faint, power * (1 / FAINT_FACTOR), (real)1);
    f->at[FACTOR] = whole / f->at[GAIN];
}

LANE_FN vmask standardise(const elt_batch *batch, vdouble mean, vdouble mean_square, vfacts *f) {
    const real eps = (real)batch->params->values[0];
    const vreal scaled_eps = v_max(eps > 0 ? REAL_MIN : eps, eps * f->at[SCALE] * f->at[SCALE]);
    const vdouble variance = dw_add(mean_square, dw_multiply(mean, dw_make(-mean.hi, -mean.lo)));
    const vdouble spread = dw_add(variance, dw_make(scaled_eps, v_splat((real)0)));
    set_factor(dw_rsqrt(spread), mean_square.hi, f);
    f->at[OFFSET] = v_fma(mean.hi, f->at[FACTOR], mean.lo * f->at[FACTOR]);
    if (!batch->may_repeat)
        return m_none();

    const vreal scale = further_scale(mean_square.hi, eps, *f), centre = f->at[CENTRE];
    const vmask is_rescaled = v_ne(scale, (real)1);
    const vmask is_off_centre =
        m_and(v_ge(5 * mean.hi * mean.hi, mean_square.hi), v_ne(centre + mean.hi, centre));
    f->at[SCALE] *= scale;
    f->at[CENTRE] = v_select(is_rescaled, centre * scale, centre + v_keep(is_off_centre, mean.hi));
    return m_or(is_rescaled, is_off_centre);
}

LANE_FN vmask by_mean_square(const elt_batch *batch, vtotal t, vfacts *f) {
    const vreal zero = v_splat((real)0);
    return standardise(batch, dw_make(zero, zero), sum_over(t.first, (double)batch->n), f);
}

LANE_FN vmask by_variance(const elt_batch *batch, vtotal t, vfacts *f) {
    return standardise(batch, sum_over(t.second, (double)batch->n),
                       sum_over(t.first, (double)batch->n), f);
}

LANE_FN vreal standardised(vreal x, vfacts f) {
    return v_fms(deviation(x, f), f.at[FACTOR], f.at[OFFSET]);
}

LANE_FN vreal gain_of(vfacts f) { return f.at[GAIN]; }

LANE_FN bool has_faint_rows(const elt_panel *p) {
    vmask found = m_none();
    for (size_t row = 0; row < p->rows; row += LANES)
        found = m_or(found, m_and(v_ne(v_load(&p->facts->at[GAIN].REALS[row]), (real)1),
                                  first_lanes((ptrdiff_t)(p->rows - row))));
    return m_any(found);
}
