/* The operations of reduce/sums.h in plain C. */
#pragma once

LANE_FN vwide w_widen(vreal x, int half) {
    return (vwide){(double)x[2 * half], (double)x[2 * half + 1]};
}

LANE_FN vwide w_load(const float *from) { return (vwide){(double)from[0], (double)from[1]}; }

LANE_FN vreal v_narrow(vwide first, vwide second) {
    return (vreal){(float)first[0], (float)first[1], (float)second[0], (float)second[1]};
}

LANE_FN vwide w_add_product(vwide a, vwide b, vwide c) { return a * b + c; }

typedef uint16_t vhalves __attribute__((vector_size(REGISTER_BYTES)));

LANE_FN vreal v_widen_bf16(vbits raw) {
    const vhalves halves = (vhalves)raw;
    return v_real((vbits){halves[0], halves[1], halves[2], halves[3]} << 16);
}

LANE_FN vbits b_top_halves(vbits x) {
    return (vbits)(vhalves){x[0] >> 16, x[1] >> 16, x[2] >> 16, x[3] >> 16};
}
