/* The complex lane operations (math/complex/vcomplex.h) on NEON. */
#pragma once

LANE_FN vreal v_unzip_even(vreal a, vreal b) { return REAL_OP(uzp1)(a, b); }
LANE_FN vreal v_unzip_odd(vreal a, vreal b) { return REAL_OP(uzp2)(a, b); }
LANE_FN vreal v_zip_first(vreal even, vreal odd) { return REAL_OP(zip1)(even, odd); }
LANE_FN vreal v_zip_second(vreal even, vreal odd) { return REAL_OP(zip2)(even, odd); }
LANE_FN vreal v_in_memory_order(vreal x) { return x; }

#if LANE_BITS == 64
LANE_FN vreal v_widen_even(vbits floats) { return vcvt_f64_f32((float32x2_t)vmovn_u64(floats)); }
LANE_FN vreal v_widen_odd(vbits floats) { return v_widen_even(floats >> 32); }

LANE_FN vbits b_narrow_zipped(vreal even, vreal odd) {
    const float32x2x2_t zipped = vzip_f32(vcvt_f32_f64(even), vcvt_f32_f64(odd));
    return (vbits)vcombine_f32(zipped.val[0], zipped.val[1]);
}
#endif
