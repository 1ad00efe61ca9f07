/* bf16 or f16 left as they are, two to a lane, for ops that only compare and choose. Include the
 * codec first. */
#pragma once

#include "elemtune.h"
#include "math/codec/real_shapes.h"

#define IN_BOTH_HALVES(bits) b_splat((bits)*0x10001U)

/* All ones in each half where a > b, as signed integers. */
LANE_FN vbits halves_gt(vbits a, vbits b) {
#if REGISTER_BYTES == 4
    return ((int16_t)a > (int16_t)b ? 0xffff : 0) |
           ((int16_t)(a >> 16) > (int16_t)(b >> 16) ? 0xffff0000 : 0);
#else
    typedef int16_t vhalves __attribute__((vector_size(REGISTER_BYTES)));
    return (vbits)((vhalves)a > (vhalves)b);
#endif
}

LANE_FN vbits halves_select(vbits mask, vbits yes, vbits no) { return no ^ (mask & (yes ^ no)); }

/* The format holds x exactly. Rounding to bf16 could carry out of a NaN's payload. */
LANE_FN vbits halves_of(double x) {
    const vreal wide = v_splat((real)x);
    return BY_FORMAT((v_bits(wide) & 0xffff0000) | v_bits(wide) >> 16, b_narrow_f16(wide, wide));
}

LANE_FN step_layout halves_layout(void) { return real_layout(1); }

LANE_FN step_output halves(step_input in, vbits (*math)(vbits, const void *params),
                           const void *rare) {
    (void)rare;
    step_output output = empty_output();
    output.out.reg[0] = math(in.a.reg[0], in.params);
    return output;
}
