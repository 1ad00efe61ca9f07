/* The operations of reduce/sums.h on NEON. */
#pragma once

LANE_FN vwide w_widen(vreal x, int half) {
    return half ? vcvt_high_f64_f32(x) : vcvt_f64_f32(vget_low_f32(x));
}

LANE_FN vwide w_load(const float *from) { return vcvt_f64_f32(vld1_f32(from)); }

LANE_FN vreal v_narrow(vwide first, vwide second) {
    return vcvt_high_f32_f64(vcvt_f32_f64(first), second);
}

LANE_FN vwide w_add_product(vwide a, vwide b, vwide c) { return vfmaq_f64(c, a, b); }

LANE_FN vreal v_widen_bf16(vbits raw) {
    return (vreal)vshll_n_u16(vget_low_u16((uint16x8_t)raw), 16);
}

LANE_FN vbits b_top_halves(vbits x) { return (vbits)vuzp2q_u16((uint16x8_t)x, (uint16x8_t)x); }
