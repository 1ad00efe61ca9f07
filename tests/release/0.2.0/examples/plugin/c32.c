/* A new dtype: a complex number of two f16. Its conversions give it every op of c64, and it has
 * kernels of its own for conj and angle. */
#include <math.h>

#include "example.h"

/* The conversions must run on any CPU, so they do without F16C. */
static float widen_part(elt_f16 x) {
    const int exponent = x >> 10 & 31, fraction = x & 1023;
    const float magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                            : exponent == 0 ? (float)fraction * 0x1p-24f
                                            : ldexpf((float)(1024 + fraction), exponent - 25);
    return x >> 15 ? -magnitude : magnitude;
}

static elt_f16 narrow_part(float x) {
    const int sign = signbit(x) ? 0x8000 : 0;
    if (!(fabsf(x) < 65520))
        return (elt_f16)(sign | (isnan(x) ? 0x7e00 : 0x7c00));
    const int exponent = ilogbf(fmaxf(fabsf(x), 0x1p-14f));
    return (elt_f16)(sign | (((exponent + 14) << 10) + lrintf(ldexpf(fabsf(x), 10 - exponent))));
}

static void widen(size_t n, const void *from, void *to) {
    for (size_t i = 0; i < 2 * n; i++)
        ((float *)to)[i] = widen_part(((const elt_f16 *)from)[i]);
}

static void narrow(size_t n, const void *from, void *to) {
    for (size_t i = 0; i < 2 * n; i++)
        ((elt_f16 *)to)[i] = narrow_part(((const float *)from)[i]);
}

/* The imaginary part is the upper half of each 32 bits. */
static AVX2 __m256 conj_8(__m256 z) { return _mm256_xor_ps(z, _mm256_set1_ps(-0.0f)); }

/* For t in [0, 1]. Past tan(pi/8) it is pi/4 + atan((t - 1) / (t + 1)), so the series is short. */
static AVX2 __m256 atan_unit(__m256 t) {
    const __m256 far = (__m256)(t > (float)(M_SQRT2 - 1));
    const __m256 u = _mm256_blendv_ps(t, (t - 1) / (t + 1), far), s = u * u;
    return _mm256_and_ps(far, _mm256_set1_ps((float)M_PI_4)) +
           u * (1 - s * (1.0f / 3 - s * (1.0f / 5 - s * (1.0f / 7 - s * (1.0f / 9)))));
}

static AVX2 __m256 angle_8(__m256 z) {
    const __m256i by_part =
        _mm256_shuffle_epi8((__m256i)z, _mm256_broadcastsi128_si256(_mm_setr_epi8(
                                            0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15)));
    const __m256i parts = _mm256_permute4x64_epi64(by_part, 0xd8);
    const __m256 re = _mm256_cvtph_ps(_mm256_castsi256_si128(parts));
    const __m256 im = _mm256_cvtph_ps(_mm256_extracti128_si256(parts, 1));

    /* 1e30 stands for infinity and 1e-30 for a zero real part, which avoids inf/inf and 0/0. */
    const __m256 sign = _mm256_set1_ps(-0.0f), huge = _mm256_set1_ps(1e30f);
    const __m256 x = _mm256_min_ps(huge, _mm256_andnot_ps(sign, re)) + 1e-30f;
    const __m256 y = _mm256_min_ps(huge, _mm256_andnot_ps(sign, im));
    const __m256 steep = (__m256)(y > x);
    __m256 angle = atan_unit(_mm256_blendv_ps(y, x, steep) / _mm256_blendv_ps(x, y, steep));
    angle = _mm256_blendv_ps(angle, (float)M_PI_2 - angle, steep);
    angle = _mm256_blendv_ps(angle, (float)M_PI - angle, re);
    angle = _mm256_or_ps(angle, _mm256_and_ps(sign, im));
    return (__m256)_mm256_zextsi128_si256(_mm256_cvtps_ph(angle, _MM_FROUND_TO_NEAREST_INT));
}

AVX2_KERNEL(conj_kernel, 2 * sizeof(elt_f16), conj_8)
AVX2_KERNEL(angle_kernel, sizeof(elt_f16), angle_8)

elt_status add_c32(elt_host *host) {
    const elt_dtype_def def = {.size = sizeof def,
                               .name = "c32",
                               .bytes = 2 * sizeof(elt_f16),
                               .alignment = _Alignof(elt_f16),
                               .kind = ELT_KIND_COMPLEX,
                               .part = ELT_F16,
                               .precision = 11,
                               .min_exponent = -14,
                               .max_finite = 65504,
                               .compute = ELT_C64,
                               .widen = widen,
                               .narrow = narrow};
    elt_dtype c32;
    elt_status status = host->add_dtype(host, &def, &c32);
    if (status == ELT_OK)
        status = add_variant(host, ELT_OP_CONJ, c32, "avx2-flip", ELT_ISA_AVX2, conj_kernel);
    if (status == ELT_OK)
        status = add_variant(host, ELT_OP_ANGLE, c32, "avx2-taylor", ELT_ISA_AVX2, angle_kernel);
    return status;
}
