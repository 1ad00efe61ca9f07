/* Ops on the bit fields of a lane, each `width` bits wide. No carry crosses a field. */
#pragma once

#include "math/codec/fields.h"

LANE_FN vbits copy_fields(vbits x, int width) {
    (void)width;
    return x;
}

LANE_FN vbits abs_of_floats(vbits x, int width) { return x & ~field_signs(width); }

/* Negative fields become ~x + 1, so the most negative one stays as it is. */
LANE_FN vbits abs_of_integers(vbits x, int width) {
    const vbits sign = x & field_signs(width);
    const vbits one = sign >> (width - 1);
    return (x ^ sign ^ (sign - one)) + one;
}
