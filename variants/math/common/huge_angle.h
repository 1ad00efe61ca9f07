/* Payne and Hanek's reduction of any angle by pi/2, for rare paths.
 *
 * A significand times 192 bits of 2/pi, taken from where they first matter modulo 4, counts the
 * right angles. No float comes nearer to a whole count than 2^-30, and no double than 2^-62, so
 * the angle that is left has a relative error under 2^-41 and 2^-65. */
#pragma once

#include <string.h>

#include "math/double_word.h"

#include "math/common/generated/huge_angle.h"

/* x = quadrant pi/2 + angle, with |angle| <= pi/4. Only the quadrant's low two bits count. */
typedef struct {
    vdouble angle;
    vbits quadrant;
} vreduced;

__extension__ typedef unsigned __int128 uint128;

/* A count of right angles: the nearest whole one modulo 4, and the rest as a signed fraction. */
typedef struct {
    int whole;
    uint128 fraction;
} right_angles;

LANE_FN uint64_t two_over_pi_from(int bit) {
    const uint64_t *word = TWO_OVER_PI_BITS + bit / 64;
    return word[0] << bit % 64 | word[1] >> 1 >> (63 - bit % 64);
}

/* For a magnitude of at least 1/2; harmless on any other. */
LANE_FN right_angles count_right_angles(ubits magnitude) {
    const ubits one = (ubits)1 << FRACTION_BITS;
    const uint128 significand = (magnitude & (one - 1)) | one;
    const int exponent = (int)(magnitude >> FRACTION_BITS) - EXPONENT_BIAS - FRACTION_BITS;
    const int first = exponent > -62 ? exponent + 62 : 0;
    const uint128 low = significand * two_over_pi_from(first + 128);
    const uint128 high = (significand * two_over_pi_from(first) << 64) +
                         significand * two_over_pi_from(first + 64) + (low >> 64);
    const right_angles count = {(int)((high >> 125) + 1) / 2, high << 2 | (uint64_t)low >> 62};
    return count;
}

/* |x| 2/pi = quadrant + angle. The fraction comes in three pieces that lanes hold exactly. */
LANE_FN vreduced in_right_angles(vreal x) {
    const int width = FRACTION_BITS + 1;
    const real unit = 1 / (real)((int64_t)1 << width);
    real magnitudes[LANES], wholes[LANES], pieces[3][LANES];
    v_store(magnitudes, v_abs(x));
    for (int lane = 0; lane < LANES; lane++) {
        ubits magnitude;
        memcpy(&magnitude, magnitudes + lane, sizeof magnitude);
        const right_angles count = count_right_angles(magnitude);
        wholes[lane] = (real)count.whole;
        pieces[0][lane] = (real)((int64_t)(count.fraction >> 64) >> (64 - width));
        pieces[1][lane] = (real)(int64_t)(count.fraction << width >> (128 - width));
        pieces[2][lane] = (real)(int64_t)(count.fraction << 2 * width >> (128 - width));
    }
    const vdouble top = dw_ordered_sum(v_load(pieces[0]) * unit, v_load(pieces[1]) * (unit * unit));
    const vreduced count = {
        dw_ordered_sum(top.hi, v_fma(v_load(pieces[2]), unit * unit * unit, top.lo)),
        v_bits(v_load(wholes) + ROUNDING_SHIFT)};
    return count;
}

/* An angle below pi/4 comes back as it is, -0 too. Infinity and NaN give NaN in both words. */
RARE_FN vreduced reduce_huge_angle(vreal x) {
    const vreduced count = in_right_angles(x);
    const vreal nan_unless_finite = x * 0;
    const vdouble product = dw_multiply(
        count.angle, dw_make(RIGHT_ANGLE_HI + nan_unless_finite, v_splat(RIGHT_ANGLE_LO)));
    const vdouble angle = dw_ordered_sum(product.hi, product.lo);

    const vbits negative = b_shift_signed(v_bits(x), LANE_BITS - 1);
    const vmask large = v_not_lt(v_abs(x), RIGHT_ANGLE_HI / 2);
    const vreduced reduced = {
        dw_make(v_select(large, v_flip(angle.hi, v_sign(x)), x),
                v_keep(large, v_flip(angle.lo, v_sign(x)))),
        v_bits(v_keep(large, v_real((count.quadrant ^ negative) - negative)))};
    return reduced;
}
