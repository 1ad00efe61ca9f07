/* atan by the method of common/atan.h with 74 anchors, for ISAs on which a lookup among eight
 * doubles costs as much as a table row. |t| <= 1/32.
 *
 * Largest error found: 0.62 ULP at 0x1.0000000000033p-2.
 */
#pragma once

#include "math/common/atan.h"

#include "math/f64/generated/atan.h"

LANE_FN vresult atan_rows(vreal x) {
    const vreal first = v_splat(ATAN_FIRST_ROW);
    const vreal clamped = v_min(v_max(v_abs(x), first), ATAN_LAST_ROW);
    const vbits eighths = (v_bits(clamped) - v_bits(first)) >> (FRACTION_BITS - 3);
    vreal row[ROW_LENGTH];
    v_gather_row(ATAN_ROWS, eighths * ROW_LENGTH, row);

    const vreal a = atan_argument(x), c = row[0], angle = row[1];
    const vreal t = (a - c) / v_fma(a, c, 1);
    return atan_turned(x, angle, t, ATAN_ROW_SERIES, COUNT_OF(ATAN_ROW_SERIES));
}
