/* Payne and Hanek's reduction by pi/2, for angles of at least 2 on rare paths.
 *
 * The high bits of x's exponent move into a table of 1/(2 pi), which leaves out the digits that
 * would add only whole turns. Its four words then count turns to within 2^-57 with floats and
 * 2^-127 with doubles. No float comes nearer to a quarter turn than 2^-32, and no double than
 * 2^-64. */
#pragma once

#include "math/double_word.h"

#include "math/common/generated/huge_angle.h"

/* x = quadrant pi/2 + angle, where only the quadrant's low two bits count. */
typedef struct {
    vdouble angle;
    vbits quadrant;
} vreduced;

/* For an x in any unit, given the table of turns for that unit; the angle is in radians. It may
 * pass pi/4 by 2% with floats, and by 2^-18 with doubles. Infinity and NaN give NaN in both words.
 */
LANE_FN vreduced reduce_by_table(vreal x, const real (*turns_per_unit)[ANGLE_SPANS]) {
    const int position = FRACTION_BITS + ANGLE_SPAN_BITS;
    const ubits two = SIGN_BIT >> 1, span_field = two - ((ubits)1 << position);
    const vbits span = v_bits(x) >> position;
    const vreal y = v_fma(x, 0, v_real((v_bits(x) & ~span_field) | two));

    /* Whole turns, and then quarters, come off the first product exactly. */
    const vreal first_word = v_lookup(turns_per_unit[0], span);
    const vreal first = v_fms(y, first_word, v_round(y * first_word));
    const vdouble second = dw_product(y, v_lookup(turns_per_unit[1], span));
    const vdouble third = dw_product(y, v_lookup(turns_per_unit[2], span));
    const vreal fourth = v_fma(y, v_lookup(turns_per_unit[3], span), third.lo);
    const vreal shifted = first + second.hi + ROUNDING_SHIFT / 4;

    const vdouble top = dw_ordered_sum(first - (shifted - ROUNDING_SHIFT / 4), second.hi);
    const vdouble middle = dw_sum(second.lo, third.hi);
    const vdouble sum = dw_sum(top.hi, middle.hi);
    const vdouble turns = dw_ordered_sum(sum.hi, (middle.lo + fourth) + (top.lo + sum.lo));

    const vdouble angle = dw_multiply(turns, dw_make(v_splat(TURN_HI), v_splat(TURN_LO)));
    const vreduced reduced = {dw_ordered_sum(angle.hi, angle.lo), v_bits(shifted)};
    return reduced;
}

RARE_FN vreduced reduce_huge_angle(vreal x) { return reduce_by_table(x, TURNS_PER_RADIAN); }
