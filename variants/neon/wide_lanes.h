/* The operations of reduce/sums.h on NEON. */
#pragma once

LANE_FN vwide w_widen(vreal x, int half) {
    return half ? vcvt_high_f64_f32(x) : vcvt_f64_f32(vget_low_f32(x));
}

LANE_FN vreal v_narrow(vwide first, vwide second) {
    return vcvt_high_f32_f64(vcvt_f32_f64(first), second);
}

LANE_FN vwide w_add_product(vwide a, vwide b, vwide c) { return vfmaq_f64(c, a, b); }
