/* The complex lane operations (math/complex/vcomplex.h) on AVX-512. */
#pragma once

LANE_FN vreal v_unzip_even(vreal a, vreal b) { return REAL_OP(shuffle)(a, b, BY_WIDTH(0x88, 0)); }
LANE_FN vreal v_unzip_odd(vreal a, vreal b) { return REAL_OP(shuffle)(a, b, BY_WIDTH(0xdd, 0xff)); }
LANE_FN vreal v_zip_first(vreal even, vreal odd) { return REAL_OP(unpacklo)(even, odd); }
LANE_FN vreal v_zip_second(vreal even, vreal odd) { return REAL_OP(unpackhi)(even, odd); }

LANE_FN vreal v_in_memory_order(vreal x) {
    return (vreal)_mm512_permutexvar_pd(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), (__m512d)x);
}

#if LANE_BITS == 64
LANE_FN __m512 evens_then_odds(vbits floats) {
    const __m512i order = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15);
    return _mm512_permutexvar_ps(order, (__m512)floats);
}

LANE_FN vreal v_widen_even(vbits floats) {
    return _mm512_cvtps_pd(_mm512_castps512_ps256(evens_then_odds(floats)));
}

LANE_FN vreal v_widen_odd(vbits floats) {
    return _mm512_cvtps_pd(_mm512_extractf32x8_ps(evens_then_odds(floats), 1));
}

LANE_FN __m512 narrowed(vreal x) { return _mm512_castps256_ps512(_mm512_cvtpd_ps(x)); }

LANE_FN vbits b_narrow_zipped(vreal even, vreal odd) {
    const __m512i order = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    return (vbits)_mm512_permutex2var_ps(narrowed(even), order, narrowed(odd));
}
#endif
