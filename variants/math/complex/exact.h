/* The ops that only move or replace bits, in lanes as wide as a part. */
#pragma once

#include <string.h>

#include "elemtune.h"
#include "math/codec/complex_native.h"

LANE_FN vresult real_part(vcomplex z) { return everywhere(z.re); }
LANE_FN vresult imaginary_part(vcomplex z) { return everywhere(z.im); }
LANE_FN cresult times_i(vcomplex z) { return c_except_where(m_none(), c_make(-z.im, z.re)); }

/* The other ops need not unzip. Their math takes a register of parts as it lies in memory, which
 * of the step's two registers that is, and the op's params. */
LANE_FN step_layout zipped_layout(void) { return complex_layout(1); }
LANE_FN step_layout no_input_layout(void) { return complex_layout(0); }

LANE_FN step_output zipped(step_input in, vreal (*math)(vreal, int, const void *),
                           const void *no_rare_path) {
    (void)no_rare_path;
    step_output output = empty_output();
    UNROLLED for (int r = 0; r < CODEC_REGISTERS; r++) output.out.reg[r] =
        v_bits(math(v_real(in.a.reg[r]), r, in.params));
    return output;
}

LANE_FN step_output no_input(step_input in, vcomplex (*math)(const void *),
                             const void *no_rare_path) {
    (void)no_rare_path;
    step_output output = empty_output();
    encode(output.out.reg, math(in.params));
    return output;
}

LANE_FN vreal same_parts(vreal parts, int reg, const void *params) {
    (void)reg, (void)params;
    return parts;
}

LANE_FN vreal conjugate_parts(vreal parts, int reg, const void *params) {
    (void)params;
    vbits signs[CODEC_REGISTERS];
    encode(signs, c_make((real)0, v_real(b_splat(SIGN_BIT))));
    return v_flip(parts, signs[reg]);
}

LANE_FN vreal finite_parts(vreal parts, int reg, const void *params) {
    (void)reg;
    const elt_nan_to_num_params *by = (const elt_nan_to_num_params *)params;
    vreal y = v_select(v_is_nan(parts), (real)by->nan, parts);
    y = v_select(v_eq(parts, REAL_INFINITY), (real)by->posinf, y);
    return v_select(v_eq(parts, -REAL_INFINITY), (real)by->neginf, y);
}

LANE_FN vcomplex constant(const void *params) {
    ubits bits[2];
    memcpy(bits, params, sizeof bits);
    return c_make(v_real(b_splat(bits[0])), v_real(b_splat(bits[1])));
}
