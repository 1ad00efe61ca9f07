/* The operations of reduce/sums.h on AVX-512. */
#pragma once

LANE_FN vwide w_widen(vreal x, int half) {
    return _mm512_cvtps_pd(half ? _mm512_extractf32x8_ps(x, 1) : _mm512_castps512_ps256(x));
}

LANE_FN vreal v_narrow(vwide first, vwide second) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(first)),
                              _mm512_cvtpd_ps(second), 1);
}

LANE_FN vwide w_add_product(vwide a, vwide b, vwide c) { return _mm512_fmadd_pd(a, b, c); }
