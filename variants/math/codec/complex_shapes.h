/* The shapes of complex ops, over any codec whose decode() and encode() turn CODEC_REGISTERS
 * registers into one complex vector and back. */
#pragma once

#include "math/complex/vcomplex.h"
#include "math/step.h"

/* Only once a shape is inlined can the compiler see which math it calls, and inline that too. */
#define SHAPE_FN LANE_FN __attribute__((always_inline))

enum { COMPLEX_BYTES = CODEC_REGISTERS * sizeof(real) };

LANE_FN step_layout complex_layout(int inputs) {
    return make_layout(inputs, LANES, COMPLEX_BYTES, COMPLEX_BYTES);
}

LANE_FN step_layout unary_layout(void) { return complex_layout(1); }
LANE_FN step_layout binary_layout(void) { return complex_layout(2); }

LANE_FN bool must_settle(step_input in, vmask rare) {
    return in.settle && __builtin_expect(m_any(rare), 0);
}

LANE_FN step_output encoded(cresult result) {
    step_output output = empty_output();
    encode(output.out.reg, result.value);
    output.rare = result.rare;
    return output;
}

SHAPE_FN step_output unary(step_input in, cresult (*math)(vcomplex), vcomplex (*rare)(vcomplex)) {
    const vcomplex z = decode(in.a.reg);
    cresult result = math(z);
    if (rare && must_settle(in, result.rare))
        result.value = c_select(result.rare, rare(z), result.value);
    return encoded(result);
}

SHAPE_FN step_output binary(step_input in, cresult (*math)(vcomplex, vcomplex),
                            vcomplex (*rare)(vcomplex, vcomplex)) {
    const vcomplex a = decode(in.a.reg), b = decode(in.b.reg);
    cresult result = math(a, b);
    if (rare && must_settle(in, result.rare))
        result.value = c_select(result.rare, rare(a, b), result.value);
    return encoded(result);
}

#if CODEC_REGISTERS == 2
LANE_FN step_layout to_real_layout(void) {
    return make_layout(1, LANES, COMPLEX_BYTES, COMPLEX_BYTES / 2);
}

SHAPE_FN step_output to_real(step_input in, vresult (*math)(vcomplex), vreal (*rare)(vcomplex)) {
    const vcomplex z = decode(in.a.reg);
    vresult result = math(z);
    if (rare && must_settle(in, result.rare))
        result.value = v_select(result.rare, rare(z), result.value);
    step_output output = empty_output();
    output.out.reg[0] = v_bits(v_in_memory_order(result.value));
    output.rare = result.rare;
    return output;
}
#endif
