/* The operations of reduce/sums.h on AVX2. */
#pragma once

LANE_FN vwide w_widen(vreal x, int half) {
    return _mm256_cvtps_pd(half ? _mm256_extractf128_ps(x, 1) : _mm256_castps256_ps128(x));
}

LANE_FN vwide w_load(const float *from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }

LANE_FN vreal v_narrow(vwide first, vwide second) {
    return _mm256_setr_m128(_mm256_cvtpd_ps(first), _mm256_cvtpd_ps(second));
}

LANE_FN vwide w_add_product(vwide a, vwide b, vwide c) { return _mm256_fmadd_pd(a, b, c); }

LANE_FN vreal v_widen_bf16(vbits raw) {
    return v_real((vbits)_mm256_cvtepu16_epi32(_mm256_castsi256_si128((__m256i)raw)) << 16);
}

LANE_FN vbits b_top_halves(vbits x) {
    const __m256i top_bytes = _mm256_set1_epi64x(0x0f0e0b0a07060302);
    return (vbits)_mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)x, top_bytes), 0x08);
}
