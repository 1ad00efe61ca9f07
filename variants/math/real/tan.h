/* With x = n pi/4 + r, |r| <= pi/8 and t = tan r, the addition formula gives
 *
 *     tan x = (rise + run t) / (run - rise t),  where rise / run is the slope of n pi/4.
 *
 * A pole is just a run of 0. A first quotient is cut so short that its products with rise and run
 * are exact; its residual is then all but exact too, and corrects it.
 * `fast` reduces by pi/2, to a single word, where tan r is a ratio p / q of polynomials. In odd
 * quadrants it divides the other way round.
 *
 * Largest errors in ULP, over all floats and over sampled doubles:
 *     poly  0.835 at 0x1.023444p36f   0.750 at -0x1.70b63bfd7ee7cp768
 *     fast  3.601 at 0x1.2fd3dap24f   3.195 at -0x1.77c346ac876abp33 */
#pragma once

#include "math/common/reduce_angle.h"
#include "math/common/split_horner.h"
#include "math/shapes/staged.h"

#include "math/real/generated/tan.h"

enum { TAN_GUESS_BITS = 12 };

/* The -0 keeps the sign of tan(-0). */
LANE_TABLE real TAN_RISES[] = {-(real)0, 1, 1, 1};
LANE_TABLE real TAN_RUNS[] = {1, 1, 0, -1};

/* tan(a + r), where tan a = rise / run and tan r = r + r^3 tail. */
LANE_FN vreal tan_past_slope(vreal rise, vreal run, vdouble r, vreal tail) {
    const vreal t_lo = v_fma(r.hi * (r.hi * r.hi), tail, r.lo);
    const vreal t = r.hi + t_lo;
    const vreal inverse = 1 / v_fnma(rise, t, run);
    const ubits leading = ~(ubits)0 << (FRACTION_BITS + 1 - TAN_GUESS_BITS);
    const vreal guess = v_real(v_bits(v_fma(run, t, rise) * inverse) & leading);

    const vreal a = v_fms(guess, run, rise), b = v_fma(guess, rise, run);
    const vreal residual = v_fnma(t_lo, b, v_fnma(r.hi, b, a));
    return v_fnma(residual, inverse, guess);
}

LANE_FN vreal tan_of_octant(vreduced x) {
    return tan_past_slope(v_lookup(TAN_RISES, x.quadrant), v_lookup(TAN_RUNS, x.quadrant), x.angle,
                          v_long_polynomial(x.angle.hi * x.angle.hi, TAN_TAIL));
}

LANE_FN vresult tan_poly(vreal x, bool settling) {
    const vphase phase = phase_of(x, settling);
    const vreduced reduced = reduce_phase(phase, 2, 0);
    return except_where(is_unreduced(phase, reduced.angle.hi), tan_of_octant(reduced));
}

RARE_FN vreal tan_rare(vreal x) {
    const vreduced coarse = reduce_huge_angle(x);
    vreduced fine = reduce_angle(coarse.angle.hi, 2, 0);
    fine.angle.lo = fine.angle.lo + coarse.angle.lo;
    fine.quadrant = fine.quadrant + (coarse.quadrant << 1);
    return tan_of_octant(fine);
}

LANE_FN vresult tan_fast(vreal x, bool settling) {
    const vphase phase = phase_of(x, settling);
    const vreal shifted = v_fma(phase.rest, RIGHT_ANGLES_PER_RADIAN, ROUNDING_SHIFT);
    const vreal r = less_sectors(phase, shifted - ROUNDING_SHIFT, 1, true);
    const vreal square = r * r;
    const vreal p = v_fma(product_or_plus_zero(r, square), v_polynomial(square, TAN_FAST_ABOVE), r);
    const vreal q = v_fma(square, v_polynomial(square, TAN_FAST_BELOW), 1);
    const vreal odd = v_real(sign_if_odd(shifted));
    return except_where(is_unreduced(phase, r),
                        v_select_by_sign(odd, q, p) / v_select_by_sign(odd, -p, q));
}

#if LANE_BITS == 64
/* The same method with sixteen slopes, so that |r| <= pi/32 and the polynomial is half
 * as long. Each slope is within 2^-64 of a ratio of integers under 2^34, which leaves room for
 * exact products.
 *
 * The largest error in samples is 0.678 ULP, at 0x1.0b4bfeb40afeap36. */
#include "math/f64/generated/tan_table.h"

LANE_FN vresult tan_table(vreal x, bool settling) {
    const vphase phase = phase_of(x, settling);
    const vreduced r = reduce_phase(phase, 8, 0);
    const vreal rise = v_lookup(TAN_TABLE_RISES, r.quadrant);
    const vreal run = v_lookup(TAN_TABLE_RUNS, r.quadrant);
    const vreal tail = v_polynomial(r.angle.hi * r.angle.hi, TAN_TABLE_TAIL);
    return except_where(is_unreduced(phase, r.angle.hi), tan_past_slope(rise, run, r.angle, tail));
}
#endif

/* clang-format off */
#define REAL_TAN_KERNELS(X) \
    X(TAN, poly, unary_staged, tan_poly, tan_rare, 4, PORTABLE) \
    BY_WIDTH(, IF_EXTENDED(X(TAN, table, unary_staged, tan_table, tan_rare, 4, DEEP))) \
    X(TAN, fast, unary_staged, tan_fast, tan_rare, 4, FAST)
/* clang-format on */
