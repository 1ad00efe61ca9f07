/* The complex lane operations (math/complex/vcomplex.h) on AVX2. */
#pragma once

LANE_FN vreal v_unzip_even(vreal a, vreal b) { return REAL_OP(shuffle)(a, b, BY_WIDTH(0x88, 0)); }
LANE_FN vreal v_unzip_odd(vreal a, vreal b) { return REAL_OP(shuffle)(a, b, BY_WIDTH(0xdd, 0xf)); }
LANE_FN vreal v_zip_first(vreal even, vreal odd) { return REAL_OP(unpacklo)(even, odd); }
LANE_FN vreal v_zip_second(vreal even, vreal odd) { return REAL_OP(unpackhi)(even, odd); }
LANE_FN vreal v_in_memory_order(vreal x) { return (vreal)_mm256_permute4x64_pd((__m256d)x, 0xd8); }

#if LANE_BITS == 64
/* Converting whole pairs and unzipping the doubles needs no shuffle across the register's halves.
 */
LANE_FN vreal widened_half(vbits floats, int half) {
    __m128 pairs;
    __builtin_memcpy(&pairs, (const char *)&floats + half * sizeof pairs, sizeof pairs);
    return _mm256_cvtps_pd(pairs);
}

LANE_FN vreal v_widen_even(vbits floats) {
    return v_unzip_even(widened_half(floats, 0), widened_half(floats, 1));
}

LANE_FN vreal v_widen_odd(vbits floats) {
    return v_unzip_odd(widened_half(floats, 0), widened_half(floats, 1));
}

LANE_FN vbits b_narrow_zipped(vreal even, vreal odd) {
    return (vbits)_mm256_setr_m128(_mm256_cvtpd_ps(v_zip_first(even, odd)),
                                   _mm256_cvtpd_ps(v_zip_second(even, odd)));
}
#endif
