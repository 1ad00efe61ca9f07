/* The shapes of real ops, over any codec that unpacks one register into CODEC_VECTORS vectors of
 * lanes with decode(), and packs as many with encode(). Where CODEC_ALTERNATES, the two vectors
 * hold the even and the odd elements. */
#pragma once

#include "math/step.h"

LANE_FN step_layout real_layout(int inputs) {
    const int bytes = (int)sizeof(real) / CODEC_VECTORS;
    return make_layout(inputs, CODEC_VECTORS * LANES, bytes, bytes);
}

LANE_FN step_layout unary_layout(void) { return real_layout(1); }
LANE_FN step_layout binary_layout(void) { return real_layout(2); }

LANE_FN step_output unary(step_input in, vresult (*math)(vreal), vreal (*rare)(vreal)) {
    step_output output = empty_output();
    vreal y[CODEC_VECTORS];
    UNROLLED for (int i = 0; i < CODEC_VECTORS; i++) {
        const vreal x = decode(in.a.reg[0], i);
        const vresult result = math(x);
        y[i] = result.value;
        if (rare && in.settle && __builtin_expect(m_any(result.rare), 0))
            y[i] = v_select(result.rare, rare(x), y[i]);
        output.rare = m_or(output.rare, result.rare);
    }
    output.out.reg[0] = encode(y);
    return output;
}

LANE_FN step_output binary(step_input in, vresult (*math)(vreal, vreal),
                           vreal (*rare)(vreal, vreal)) {
    step_output output = empty_output();
    vreal y[CODEC_VECTORS];
    UNROLLED for (int i = 0; i < CODEC_VECTORS; i++) {
        const vreal a = decode(in.a.reg[0], i), b = decode(in.b.reg[0], i);
        const vresult result = math(a, b);
        y[i] = result.value;
        if (rare && in.settle && __builtin_expect(m_any(result.rare), 0))
            y[i] = v_select(result.rare, rare(a, b), y[i]);
        output.rare = m_or(output.rare, result.rare);
    }
    output.out.reg[0] = encode(y);
    return output;
}
