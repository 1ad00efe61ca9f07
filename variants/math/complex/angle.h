/* atan2(y, x) as a whole number of eighths of a turn, plus or minus the arctangent of a slope of at
 * most tan(pi/8). c128 carries the rounding errors of that slope along. */
#pragma once

#include "math/complex/logarithm.h"
#include "math/double_word.h"

/* The slope's error is exact, and its inverse normal, for parts that are 0 or within this factor
 * of 1. */
#define ANGLE_PART_LIMIT 0x1p450

/* For y >= 0. `o` is the fold of (|x|, y). */
LANE_FN vreal plain_angle(voctant o, vreal x, vreal y) {
    return unfold_half_plane(unfold_quadrant(octant_angle(o), v_abs(x), y, PI / 2), x, PI);
}

LANE_FN vreal compensated_angle(voctant o, vreal x, vreal y) {
    const vreal rise = rise_of(o), run = run_of(o);
    const vreal rise_lo = o.smaller - v_fma(o.upper, o.larger, rise);
    const vreal run_lo = v_fma(o.upper, o.smaller, o.larger - run);
    const vdouble slope = dw_divide(dw_make(rise, rise_lo), dw_make(run, run_lo));
    const vreal square = slope.hi * slope.hi;
    const vreal tail =
        v_fma(square, v_fms(slope.hi, series(square, ARCTANGENT), slope.lo), slope.lo);

    const vreal eighths = unfold_half_plane(unfold_quadrant(o.upper, v_abs(x), y, 2), x, 4);
    const vreal sign = v_flip(v_select(v_gt(y, v_abs(x)), -1.0, 1.0), v_sign(x));
    const vreal base = eighths * (PI / 4); /* exact, as the last three bits of PI are 0 */
    const vreal head = v_fma(sign, slope.hi, base), head_lo = v_fma(sign, slope.hi, base - head);
    return head + v_fma(sign, tail, v_fma(eighths, PI_LO / 4, head_lo));
}

LANE_FN vmask is_tiny_part(vreal magnitude) {
    return v_lt(v_real(v_bits(magnitude) - 1), 1 / ANGLE_PART_LIMIT); /* 0 turns into NaN */
}

LANE_FN vresult cangle_poly(vcomplex z) {
    const vreal y = v_abs(z.im);
    voctant o = fold_quadrant(v_abs(z.re), y);
    const vmask rare =
        m_or(v_gt(o.larger, ANGLE_PART_LIMIT), BY_DTYPE(m_none(), is_tiny_part(o.smaller)));
    o.larger = v_max(REAL_MIN, o.larger); /* no 0/0 */
    const vreal angle = BY_DTYPE(plain_angle, compensated_angle)(o, z.re, y);
    return except_where(rare, v_flip(angle, v_sign(z.im)));
}

RARE_FN vreal cangle_rare(vcomplex z) {
    const vcomplex direction = c_make(direction_at_infinity(z.re), direction_at_infinity(z.im));
    const vcomplex unit =
        c_select(c_is_infinite(z), c_flip_like(direction, z), c_scale_by(z, -c_exponent(z)));
    const vreal slope = z.im / z.re; /* rounded just once if it is subnormal */
    const vmask flat = m_and(v_gt(z.re, 0.0), v_lt(v_abs(slope), 0x1p-60));
    return v_select(flat, slope, cangle_poly(unit).value);
}
