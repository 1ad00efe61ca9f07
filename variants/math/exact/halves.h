/* angle and nan_to_num on the bits of bf16 and f16, whose magnitudes are in the order of integers.
 */
#pragma once

#include "math/codec/halves.h"

enum { INFINITY_BITS = BY_FORMAT(0x7f80, 0x7c00), PI_BITS = BY_FORMAT(0x4049, 0x4248) };

LANE_FN vbits has_sign(vbits x) { return halves_gt(b_splat(0), x); }

LANE_FN vbits exceeds(vbits x, ubits magnitude) {
    return halves_gt(x & IN_BOTH_HALVES(0x7fff), IN_BOTH_HALVES(magnitude));
}

LANE_FN vbits angle_bits(vbits x, const void *params) {
    (void)params;
    const vbits angle = has_sign(x) & exceeds(x, 0) & IN_BOTH_HALVES(PI_BITS);
    return halves_select(exceeds(x, INFINITY_BITS), x, angle);
}

LANE_FN vbits nan_to_num_bits(vbits x, const void *params) {
    const elt_nan_to_num_params *with = (const elt_nan_to_num_params *)params;
    const vbits end = halves_select(has_sign(x), halves_of(with->neginf), halves_of(with->posinf));
    const vbits other = halves_select(exceeds(x, INFINITY_BITS), halves_of(with->nan), end);
    return halves_select(exceeds(x, INFINITY_BITS - 1), other, x);
}
