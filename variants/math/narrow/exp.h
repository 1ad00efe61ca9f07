/* exp2, expm1, sinh and cosh: a power of two, and polynomials in what it leaves of x. Arguments
 * are clamped to where the results no longer change. */
#pragma once

#include "math/narrow/common.h"

/* 2^(n + r), for n biased by EXPONENT_BIAS. For bf16 the polynomial p(r) is 2^r. For f16 it is
 * 2^r - 1, whose constant term can move results by less than an ULP, as the hard cases near 1 need.
 */
LANE_FN vreal scaled(vreal p, vwhole n) {
    return BY_FORMAT(v_ldexp(p, n.value), v_fma(p, power_of_two(n), power_of_two(n)));
}

LANE_FN vresult exp2_poly(vreal x) {
    x = clamped(x, BY_FORMAT(-135, -26), BY_FORMAT(129, 17));
    const vwhole n = nearest_whole(x, EXPONENT_BIAS);
    return everywhere(scaled(v_polynomial(x - n.value, EXP2_POLY), n));
}

#if LANES_EXTENDED
/* The same polynomial, with no clamps, as scaling takes any exponent. For f16, rounding up does
 * what the constant term did. */
LANE_FN vresult exp2_scale(vreal x) {
    const vreal r = v_past_round(x, 0), slope = v_horner(r, EXP2_POLY + 1, COUNT_OF(EXP2_POLY) - 1);
    const vreal p = BY_FORMAT(v_fma(slope, r, EXP2_POLY[0]), v_fma_rounding(slope, r, 1, UPWARD));
    return everywhere(v_scale(p, x - r));
}
#endif

/* e^x = 2 half e^r, with |r| <= ln(2)/2. Halving keeps the last finite results of bf16 in range. */
typedef struct {
    vreal half, r;
} vexponential;

LANE_FN vexponential split_exponential(vreal x) {
    const vwhole n = nearest_to_product(x, v_splat((real)M_LOG2E), EXPONENT_BIAS - 1);
    const vexponential e = {power_of_two(n), v_fnma(n.value, (real)M_LN2, x)};
    return e;
}

/* expm1(x) / 2 = half expm1(r) - (1/2 - half), in an order that keeps -0. */
LANE_FN vresult expm1_poly(vreal x) {
    const vexponential e = split_exponential(clamped(x, -12, BY_FORMAT(89, 12)));
    return everywhere(2 * v_fms(e.half * e.r, v_polynomial(e.r, EXPM1_POLY), 0.5f - e.half));
}

/* |x| = k + r, where 2^n = e^k. */
typedef struct {
    vreal cosh_k, sinh_k, r;
} vhyperbolic;

LANE_FN vhyperbolic split_hyperbolic(vreal x) {
    const vexponential e = split_exponential(v_min(BY_FORMAT(89.5f, 12), v_abs(x)));
    /* 1 / (4 half), by negating the exponent, which only bf16 can take below 0. */
    const vbits mirrored = ((ubits)(2 * EXPONENT_BIAS - 2) << FRACTION_BITS) - v_bits(e.half);
    const vreal small = v_real(BY_FORMAT(b_max(mirrored, 0), mirrored));
    const vhyperbolic h = {e.half + small, e.half - small, e.r};
    return h;
}

/* cosh k cosh r + sinh k sinh r */
LANE_FN vresult cosh_poly(vreal x) {
    const vhyperbolic h = split_hyperbolic(x);
    const vreal z = h.r * h.r;
    return everywhere(
        v_fma(h.cosh_k, v_polynomial(z, COSH_EVEN), h.sinh_k * h.r * v_polynomial(z, COSH_ODD)));
}

/* sinh k cosh r + cosh k sinh r */
LANE_FN vresult sinh_poly(vreal x) {
    const vhyperbolic h = split_hyperbolic(x);
    const vreal z = h.r * h.r;
    const vreal y =
        v_fma(h.sinh_k, v_polynomial(z, SINH_EVEN), h.cosh_k * h.r * v_polynomial(z, SINH_ODD));
    return everywhere(v_flip(y, v_sign(x)));
}
