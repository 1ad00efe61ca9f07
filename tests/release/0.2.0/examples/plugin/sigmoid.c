/* A new op: 1 / (1 + e^-x). */
#include <math.h>

#include "example.h"

static elt_wide reference(const elt_wide *inputs, int is_complex, const void *params) {
    (void)is_complex, (void)params;
    return (elt_wide){1 / (1 + expl(-inputs[0].re)), 0};
}

static elt_status sigmoid_scalar(size_t n, const void *a, const void *b, void *out,
                                 const void *params, const elt_context *context) {
    (void)b, (void)params, (void)context;
    const float *x = a;
    float *y = out;
    for (size_t i = 0; i < n; i++)
        y[i] = (float)(1 / (1 + exp(-(double)x[i])));
    return ELT_OK;
}

/* e^x for x <= 0, as 2^k e^r with Taylor's series for e^r. */
static AVX2 __m256 exp_negative(__m256 x) {
    const float ln2_high = (float)M_LN2, ln2_low = (float)(M_LN2 - ln2_high);
    x = _mm256_max_ps(_mm256_set1_ps(-110), x);
    const __m256 k = _mm256_round_ps(x * (float)M_LOG2E, _MM_FROUND_TO_NEAREST_INT);
    const __m256 r = _mm256_fnmadd_ps(k, _mm256_set1_ps(ln2_high), x) - k * ln2_low;
    __m256 series = _mm256_set1_ps(1);
    for (int i = 7; i > 0; i--)
        series = _mm256_fmadd_ps(series, r * (1 / (float)i), _mm256_set1_ps(1));
    /* 2^k may be subnormal, so it comes as 2^(k + 64) 2^-64. */
    const __m256i scale = _mm256_slli_epi32(_mm256_cvtps_epi32(k + (127 + 64)), 23);
    return series * (__m256)scale * 0x1p-64f;
}

static AVX2 __m256 sigmoid_8(__m256 x) {
    const __m256 e = exp_negative(_mm256_or_ps(x, _mm256_set1_ps(-0.0f)));
    return _mm256_blendv_ps(_mm256_set1_ps(1), e, x) / (1 + e);
}

AVX2_KERNEL(sigmoid_avx2, sizeof(float), sigmoid_8)

elt_status add_sigmoid(elt_host *host) {
    const elt_op_def def = {.size = sizeof def,
                            .name = "sigmoid",
                            .inputs = 1,
                            .traits = ELT_TRAIT_REAL_ONLY,
                            .max_ulp = {.narrow = 1, .real = 4},
                            .typical_low = -10,
                            .typical_high = 10,
                            .reference = reference};
    elt_op sigmoid;
    elt_status status = host->add_op(host, &def, &sigmoid);
    if (status == ELT_OK)
        status = add_variant(host, sigmoid, ELT_F32, "scalar", ELT_ISA_SCALAR, sigmoid_scalar);
    if (status == ELT_OK)
        status = add_variant(host, sigmoid, ELT_F32, "avx2-taylor", ELT_ISA_AVX2, sigmoid_avx2);
    return status;
}
