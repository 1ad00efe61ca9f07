/* The shapes of real ops that take params or have a complex result. Include a real codec first. */
#pragma once

#include "elemtune.h"
#include "math/codec/packing.h"
#include "math/codec/real_shapes.h"

typedef struct {
    real nan, posinf, neginf;
} replacements;

/* For f32 and f64. */
LANE_FN step_layout replacing_layout(void) { return real_layout(1); }

LANE_FN step_output replacing(step_input in, vreal (*math)(vreal, replacements), const void *rare) {
    (void)rare;
    const elt_nan_to_num_params *params = (const elt_nan_to_num_params *)in.params;
    const replacements with = {(real)params->nan, (real)params->posinf, (real)params->neginf};
    step_output output = empty_output();
    output.out.reg[0] = v_bits(math(v_real(in.a.reg[0]), with));
    return output;
}

typedef struct {
    vreal re, im;
} vlifted;

LANE_FN vreal decode_in_order(vbits raw, int vector) {
    if (CODEC_ALTERNATES)
        return v_interleave(decode(raw, 0), decode(raw, 1), vector);
    return decode(raw, vector);
}

/* The result's parts are as wide as the lanes. */
LANE_FN step_layout lifting_layout(void) {
    step_layout layout = real_layout(1);
    layout.out_bytes = 2 * (int)sizeof(real);
    return layout;
}

LANE_FN step_output lifting(step_input in, vlifted (*math)(vreal), const void *rare) {
    (void)rare;
    step_output output = empty_output();
    UNROLLED for (int i = 0; i < CODEC_VECTORS; i++) {
        const vlifted z = math(decode_in_order(in.a.reg[0], i));
        output.out.reg[2 * i] = v_bits(v_interleave(z.re, z.im, 0));
        output.out.reg[2 * i + 1] = v_bits(v_interleave(z.re, z.im, 1));
    }
    return output;
}
