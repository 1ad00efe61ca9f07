/* The operations of reduce/sums.h on AVX-512. */
#pragma once

LANE_FN vwide w_widen(vreal x, int half) {
    return _mm512_cvtps_pd(half ? _mm512_extractf32x8_ps(x, 1) : _mm512_castps512_ps256(x));
}

LANE_FN vwide w_load(const float *from) { return _mm512_cvtps_pd(_mm256_loadu_ps(from)); }

LANE_FN vreal v_narrow(vwide first, vwide second) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(first)),
                              _mm512_cvtpd_ps(second), 1);
}

LANE_FN vwide w_add_product(vwide a, vwide b, vwide c) { return _mm512_fmadd_pd(a, b, c); }

LANE_FN vreal v_widen_bf16(vbits raw) {
    const __m512i sources = (__m512i)(lane_numbers() << 16);
    return (vreal)_mm512_maskz_permutexvar_epi16(0xaaaaaaaa, sources, (__m512i)raw);
}

LANE_FN vbits b_top_halves(vbits x) {
    const __m512i odd_halves = (__m512i)(lane_numbers() * 0x40004 + 0x30001);
    return (vbits)_mm512_permutexvar_epi16(odd_halves, (__m512i)x);
}
