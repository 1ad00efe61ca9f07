#include "runtime/convert/avx512.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <stdbool.h>

#include "runtime/convert/shortening.h"

#define AVX512_FN static __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl")))
#define AVX512_INLINE AVX512_FN inline __attribute__((always_inline))

enum { STEP = 16, HALF = STEP / 2, ALL = 0xffff };

typedef uint32_t words __attribute__((vector_size(64)));
typedef uint64_t long_words __attribute__((vector_size(64)));

AVX512_INLINE __m256 eight_shortened(const double *from, __mmask8 present) {
    const long_words x = (long_words)_mm512_maskz_loadu_pd(present, from);
    return _mm512_cvtpd_ps((__m512d)SHORTENED(x));
}

/* A NaN has every bit set afterwards, whatever the rounding made of its payload. */
AVX512_INLINE __m256i rounded_to_bf16(__m512 x) {
    const __mmask16 is_nan = _mm512_cmp_ps_mask(x, x, _CMP_UNORD_Q);
    const __m512i rounded = (__m512i)(ROUNDED_AT_BF16((words)x) >> 16);
    return _mm512_cvtepi32_epi16(_mm512_mask_set1_epi32(rounded, is_nan, -1));
}

AVX512_INLINE void narrow_step(const double *from, uint16_t *to, unsigned present, bool to_f16) {
    const __m512 low = _mm512_castps256_ps512(eight_shortened(from, (__mmask8)present));
    const __m256 high = eight_shortened(from + HALF, (__mmask8)(present >> HALF));
    const __m512 x = _mm512_insertf32x8(low, high, 1);
    const __m256i y = to_f16 ? _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT) : rounded_to_bf16(x);
    _mm256_mask_storeu_epi16(to, (__mmask16)present, y);
}

AVX512_INLINE void narrow(size_t n, const double *from, uint16_t *to, bool to_f16) {
    for (; n >= STEP; n -= STEP, from += STEP, to += STEP)
        narrow_step(from, to, ALL, to_f16);
    if (n > 0)
        narrow_step(from, to, ALL >> (STEP - n), to_f16);
}

AVX512_FN void f64_to_bf16(size_t n, const void *from, void *to) { narrow(n, from, to, false); }
AVX512_FN void f64_to_f16(size_t n, const void *from, void *to) { narrow(n, from, to, true); }

elt_convert elt_avx512_conversion(elt_dtype from, elt_dtype to) {
    return from != ELT_F64  ? NULL
           : to == ELT_BF16 ? f64_to_bf16
           : to == ELT_F16  ? f64_to_f16
                            : NULL;
}
#else
elt_convert elt_avx512_conversion(elt_dtype from, elt_dtype to) {
    (void)from, (void)to;
    return NULL;
}
#endif
