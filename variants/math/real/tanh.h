/* With |x| = n ln2 / 2 + r and |r| <= ln2 / 4, the addition formula gives
 *
 *     tanh |x| = (minus + plus tanh r) / (plus + minus tanh r),  where plus, minus = 1 +- 2^-n.
 *
 * `ratio` corrects a first quotient by its residual, and `fast` only divides.
 *
 * Largest errors found, in ULPs:
 *     ratio  f32 0.71 at 0x1.1acdd8p+3    f64 0.71 at -0x1.2e3953657876cp+4
 *     fast   f32 2.50 at 0x1.206166p+2    f64 2.44 at -0x1.0a31fdc5abcaep+2
 */
#pragma once

#include "math/common/exp_core.h"
#include "math/real/generated/tanh.h"

#define TANH_SATURATED BY_WIDTH(9.25f, 20.0) /* from here up, the result rounds to 1 */

/* Cleared from the first quotient, so that the residual's leading terms are all but exact. */
#define TANH_CUT_BITS ((ubits)0x3f)

typedef struct {
    vreal plus, minus;
    vreal r, tail; /* their sum is tanh r */
    vreal numerator, denominator;
} tanh_fraction;

LANE_FN tanh_fraction tanh_as_fraction(vreal x) {
    const vreal a = v_min(TANH_SATURATED, v_abs(x));
    const vreal shifted = v_fnma(a, TANH_PER_STEP, EXPONENT_SHIFT);
    const vreal minus_n = shifted - EXPONENT_SHIFT;

    tanh_fraction f;
    f.r = v_fma(minus_n, TANH_STEP_HI, a);
    const vreal r2 = f.r * f.r, series = v_polynomial(r2, TANH_TAIL);
    /* In f32, the step's low part is too small to matter. */
    f.tail = BY_WIDTH(r2 * f.r * series, v_fma(r2 * f.r, series, minus_n * TANH_STEP_LO));

    /* Where `plus` rounds, `minus` follows it: their difference is what matters there. */
    f.plus = 1 + power_of_two(shifted);
    f.minus = v_fnma(2, power_of_two(shifted), f.plus);
    f.numerator = v_fma(f.plus, f.r + f.tail, f.minus);
    f.denominator = v_fma(f.minus, f.r + f.tail, f.plus);
    return f;
}

LANE_FN vresult tanh_ratio(vreal x) {
    const tanh_fraction f = tanh_as_fraction(x);
    const vreal inverse = 1 / f.denominator;
    const vreal rough = v_real(v_bits(f.numerator * inverse) & ~TANH_CUT_BITS);

    /* numerator - rough denominator, grouped by powers of tanh r. */
    const vreal constant = v_fnma(rough, f.plus, f.minus);
    const vreal weight = v_fnma(rough, f.minus, f.plus);
    const vreal residual = v_fma(f.tail, weight, v_fma(f.r, weight, constant));
    return everywhere(v_flip(v_fma(residual, inverse, rough), v_sign(x)));
}

LANE_FN vresult tanh_fast(vreal x) {
    const tanh_fraction f = tanh_as_fraction(x);
    return everywhere(v_flip(f.numerator / f.denominator, v_sign(x)));
}

#if LANE_BITS == 32 && LANES_EXTENDED
/* tanh(x) as a polynomial of degree 4 on each of 32 pieces, which widen as the curve flattens.
 * A piece's centre is a float whose tanh is all but a float, so the constant term is one word.
 *
 * Largest error found: 0.92 ULP at 0x1.c2c9aep+1.
 */
#include "math/f32/generated/tanh.h"

LANE_FN vresult tanh_table(vreal x) {
    const vreal a = v_min(TANH_SATURATED, v_abs(x));
    const vbits piece = v_bits(a + TANH_OFFSET) >> (FRACTION_BITS - 3);
    const vreal r = a - v_lookup(TANH_CENTRE, piece);

    vreal slope = v_fma(v_lookup(TANH_C4, piece), r, v_lookup(TANH_C3, piece));
    slope = v_fma(slope, r, v_lookup(TANH_C2, piece));
    slope = v_fma(slope, r, v_lookup(TANH_C1, piece));
    /* The first piece has no constant term, and r takes its place: 1 + slope would round. */
    const vreal leading = v_max(v_lookup(TANH_C0, piece), r);
    return everywhere(v_flip(v_fma(slope, r, leading), v_sign(x)));
}
#endif

/* clang-format off */
#define REAL_TANH_KERNELS(X) \
    X(TANH, ratio, unary, tanh_ratio, NULL, BY_REGISTERS(4, 3), PORTABLE | BY_WIDTH(0, DEEP)) \
    BY_WIDTH(IF_EXTENDED(X(TANH, table, unary, tanh_table, NULL, 4, 0)), ) \
    BY_WIDTH(UNLESS_EXTENDED(X(TANH, fast, unary, tanh_fast, NULL, 3, FAST)), ) \
    BY_WIDTH(, X(TANH, fast, unary, tanh_fast, NULL, BY_REGISTERS(4, 3), FAST))
/* clang-format on */
