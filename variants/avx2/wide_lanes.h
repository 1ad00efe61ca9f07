/* The operations of reduce/sums.h on AVX2. */
#pragma once

LANE_FN vwide w_widen(vreal x, int half) {
    return _mm256_cvtps_pd(half ? _mm256_extractf128_ps(x, 1) : _mm256_castps256_ps128(x));
}

LANE_FN vreal v_narrow(vwide first, vwide second) {
    return _mm256_setr_m128(_mm256_cvtpd_ps(first), _mm256_cvtpd_ps(second));
}

LANE_FN vwide w_add_product(vwide a, vwide b, vwide c) { return _mm256_fmadd_pd(a, b, c); }
