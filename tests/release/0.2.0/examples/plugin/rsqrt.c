/* A rival for a built-in op. It runs only where the tuner finds it right, and the fastest. */
#include "example.h"

static AVX2 __m128 rsqrt_in_double(__m128 x) {
    return _mm256_cvtpd_ps(1 / _mm256_sqrt_pd(_mm256_cvtps_pd(x)));
}

static AVX2 __m256 rsqrt_8(__m256 x) {
    return _mm256_set_m128(rsqrt_in_double(_mm256_extractf128_ps(x, 1)),
                           rsqrt_in_double(_mm256_castps256_ps128(x)));
}

AVX2_KERNEL(rsqrt_kernel, sizeof(float), rsqrt_8)

elt_status add_rsqrt_rival(elt_host *host) {
    return add_variant(host, ELT_OP_RSQRT, ELT_F32, "avx2-double", ELT_ISA_AVX2, rsqrt_kernel);
}
