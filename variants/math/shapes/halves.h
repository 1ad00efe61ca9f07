/* bf16 or f16 left as they are, two to a lane, for ops that only compare and choose. Their
 * magnitudes are in the order of integers. */
#pragma once

#include "math/shapes/real.h"

enum { INFINITY_BITS = BY_FORMAT(0x7f80, 0x7c00) };

#define IN_BOTH_HALVES(bits) b_splat((bits)*0x10001U)

/* halves_gt gives all ones in each half where a > b, as signed integers. halves_moved adds `places`
 * to each half of y where that of x, under `mask`, is `input`. */
#if REGISTER_BYTES == 4
LANE_FN vbits halves_gt(vbits a, vbits b) {
    return ((int16_t)a > (int16_t)b ? 0xffff : 0) |
           ((int16_t)(a >> 16) > (int16_t)(b >> 16) ? 0xffff0000 : 0);
}

LANE_FN vbits halves_moved(vbits y, vbits x, ubits mask, ubits input, int places) {
    return y + places * b_zero_halves((x & IN_BOTH_HALVES(mask)) ^ IN_BOTH_HALVES(input));
}
#else
typedef int16_t vhalves __attribute__((vector_size(REGISTER_BYTES)));

LANE_FN vbits halves_gt(vbits a, vbits b) { return (vbits)((vhalves)a > (vhalves)b); }

LANE_FN vbits halves_moved(vbits y, vbits x, ubits mask, ubits input, int places) {
    const vhalves matches = ((vhalves)x & (int16_t)mask) == (int16_t)input;
    return (vbits)(places > 0 ? (vhalves)y - matches : (vhalves)y + matches);
}
#endif

LANE_FN vbits has_sign(vbits x) { return halves_gt(b_splat(0), x); }

LANE_FN vbits exceeds(vbits x, ubits magnitude) {
    return halves_gt(x & IN_BOTH_HALVES(0x7fff), IN_BOTH_HALVES(magnitude));
}

LANE_FN vbits halves_select(vbits mask, vbits yes, vbits no) { return no ^ (mask & (yes ^ no)); }

/* The format holds x exactly. Rounding to bf16 could carry out of a NaN's payload. */
LANE_FN vbits halves_of(double x) {
    const vreal wide = v_splat((real)x);
    return BY_FORMAT((v_bits(wide) & 0xffff0000) | v_bits(wide) >> 16, b_narrow_f16(wide, wide));
}

LANE_FN step_layout halves_layout(void) { return real_layout(1); }

SHAPE_FN step_output halves(step_input in, vbits (*math)(vbits, const void *params),
                            const void *no_rare_path) {
    (void)no_rare_path;
    return single_register(math(in.a.reg[0], in.params));
}
