/* Exponents kept apart from their numbers, so that rare paths overflow only at the very end. */
#pragma once

#include "math/complex/vcomplex.h"

/* A whole number from 0 to 2^FRACTION_BITS. */
LANE_FN vreal whole_to_real(vbits n) {
    const real unit_spacing = BY_WIDTH(0x1p23f, 0x1p52);
    return v_real(n | v_bits(v_splat(unit_spacing))) - unit_spacing;
}

/* x within +-limit. NaN stays. */
LANE_FN vreal clamp(vreal x, real limit) { return v_max(-limit, v_min(limit, x)); }

/* The exponent of the larger part; -EXPONENT_BIAS if that is zero or subnormal. */
LANE_FN vreal c_exponent(vcomplex z) {
    return whole_to_real(v_bits(v_max(v_abs(z.re), v_abs(z.im))) >> FRACTION_BITS) - EXPONENT_BIAS;
}

LANE_FN vreal two_to_the(vreal n) {
    return v_real(v_bits(n + (ROUNDING_SHIFT + EXPONENT_BIAS)) << FRACTION_BITS);
}

/* 1/x for a power of two whose inverse is normal. */
LANE_FN vreal inverse_power(vreal x) { return v_real(2 * v_bits(v_splat((real)1)) - v_bits(x)); }

/* c_times, for products that may underflow. */
LANE_FN vcomplex c_rescaled(vcomplex z, vreal factor) {
    return c_make(signed_vanishing_product(z.re, factor), signed_vanishing_product(z.im, factor));
}

/* x 2^n for any x and any whole n. */
LANE_FN vreal scale_by(vreal x, vreal n) {
    const vreal bounded = clamp(n, BY_WIDTH(330, 2400)), third = v_round(bounded * ((real)1 / 3));
    return x * two_to_the(third) * two_to_the(third) * two_to_the(bounded - 2 * third);
}

LANE_FN vcomplex c_scale_by(vcomplex z, vreal n) {
    return c_make(scale_by(z.re, n), scale_by(z.im, n));
}

/* `factor` for a size under 1/limit, its inverse for one over the limit, and otherwise 1. */
LANE_FN vreal moderating(vreal size, real limit, real factor) {
    return v_select(v_lt(size, 1 / limit), factor, v_select(v_gt(size, limit), 1 / factor, 1));
}

/* a conj(b) 2^n, for any a and a moderate b. */
LANE_FN vcomplex scaled_times_conjugate(vcomplex a, vcomplex b, vreal n) {
    const vreal exponent = c_exponent(a);
    return c_scale_by(c_times_conjugate(c_scale_by(a, -exponent), b), n + exponent);
}
