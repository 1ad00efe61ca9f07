/* The complex lane operations (math/complex/vcomplex.h) on AVX2. */
#pragma once

LANE_FN vreal v_unzip_even(vreal a, vreal b) { return REAL_OP(shuffle)(a, b, BY_WIDTH(0x88, 0)); }
LANE_FN vreal v_unzip_odd(vreal a, vreal b) { return REAL_OP(shuffle)(a, b, BY_WIDTH(0xdd, 0xf)); }
LANE_FN vreal v_zip_first(vreal even, vreal odd) { return REAL_OP(unpacklo)(even, odd); }
LANE_FN vreal v_zip_second(vreal even, vreal odd) { return REAL_OP(unpackhi)(even, odd); }
LANE_FN vreal v_in_memory_order(vreal x) { return (vreal)_mm256_permute4x64_pd((__m256d)x, 0xd8); }

#if LANE_BITS == 64
LANE_FN __m256 evens_then_odds(vbits floats) {
    return _mm256_permutevar8x32_ps((__m256)floats, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
}

LANE_FN vreal v_widen_even(vbits floats) {
    return _mm256_cvtps_pd(_mm256_castps256_ps128(evens_then_odds(floats)));
}

LANE_FN vreal v_widen_odd(vbits floats) {
    return _mm256_cvtps_pd(_mm256_extractf128_ps(evens_then_odds(floats), 1));
}

LANE_FN vbits b_narrow_joined(vreal first, vreal second) {
    return (vbits)_mm256_setr_m128(_mm256_cvtpd_ps(first), _mm256_cvtpd_ps(second));
}

LANE_FN vbits b_narrow_zipped(vreal even, vreal odd) {
    return (vbits)_mm256_permutevar8x32_ps((__m256)b_narrow_joined(even, odd),
                                           _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}
#endif
