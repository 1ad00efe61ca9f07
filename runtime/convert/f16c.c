/* Each dtype has a load that gives floats and a store that takes them, and a cast is one of each.
 * Only the store rounds, ties to even. */
#include "runtime/convert/f16c.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#include "runtime/convert/shortening.h"

#define F16C_FN static __attribute__((target("avx2,f16c")))
#define F16C_INLINE F16C_FN inline __attribute__((always_inline))

enum { STEP = 16, HALF = STEP / 2 };

typedef struct {
    __m256 low, high;
} floats;

typedef uint32_t words __attribute__((vector_size(32)));
typedef uint64_t long_words __attribute__((vector_size(32)));

F16C_INLINE __m128i eight_halves(const uint16_t *from) {
    return _mm_loadu_si128((const void *)from);
}

F16C_INLINE __m256 eight_bf16(const elt_bf16 *from) {
    return (__m256)((words)_mm256_cvtepu16_epi32(eight_halves(from)) << 16);
}

F16C_INLINE __m128 four_shortened(const double *from) {
    const long_words x = (long_words)_mm256_loadu_pd(from);
    return _mm256_cvtpd_ps((__m256d)SHORTENED(x));
}

F16C_INLINE floats load_BF16(const elt_bf16 *from) {
    return (floats){eight_bf16(from), eight_bf16(from + HALF)};
}

F16C_INLINE floats load_F16(const elt_f16 *from) {
    return (floats){_mm256_cvtph_ps(eight_halves(from)),
                    _mm256_cvtph_ps(eight_halves(from + HALF))};
}

F16C_INLINE floats load_F32(const float *from) {
    return (floats){_mm256_loadu_ps(from), _mm256_loadu_ps(from + HALF)};
}

F16C_INLINE floats load_F64(const double *from) {
    return (floats){_mm256_setr_m128(four_shortened(from), four_shortened(from + 4)),
                    _mm256_setr_m128(four_shortened(from + 8), four_shortened(from + 12))};
}

/* A NaN has every bit set afterwards, whatever the rounding made of its payload. */
F16C_INLINE __m256i rounded_to_bf16(__m256 x) {
    const words bits = (words)x, is_nan = (words)_mm256_cmp_ps(x, x, _CMP_UNORD_Q);
    return (__m256i)((ROUNDED_AT_BF16(bits) | is_nan) >> 16);
}

F16C_INLINE void store_BF16(elt_bf16 *to, floats x) {
    const __m256i packed = _mm256_packus_epi32(rounded_to_bf16(x.low), rounded_to_bf16(x.high));
    _mm256_storeu_si256((void *)to, _mm256_permute4x64_epi64(packed, 0xd8));
}

F16C_INLINE void store_F16(elt_f16 *to, floats x) {
    _mm_storeu_si128((void *)to, _mm256_cvtps_ph(x.low, _MM_FROUND_TO_NEAREST_INT));
    _mm_storeu_si128((void *)(to + HALF), _mm256_cvtps_ph(x.high, _MM_FROUND_TO_NEAREST_INT));
}

F16C_INLINE void store_F32(float *to, floats x) {
    _mm256_storeu_ps(to, x.low);
    _mm256_storeu_ps(to + HALF, x.high);
}

F16C_INLINE void store_eight_doubles(double *to, __m256 x) {
    _mm256_storeu_pd(to, _mm256_cvtps_pd(_mm256_castps256_ps128(x)));
    _mm256_storeu_pd(to + 4, _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1)));
}

F16C_INLINE void store_F64(double *to, floats x) {
    store_eight_doubles(to, x.low);
    store_eight_doubles(to + HALF, x.high);
}

/* The last elements take a whole step too, through a copy. */
#define DEFINE_CAST(FROM, from_type, TO, to_type)                                    \
    F16C_FN void FROM##_to_##TO(size_t n, const void *from, void *to) {              \
        const size_t rest = n % STEP, whole = n - rest;                              \
        for (size_t i = 0; i < whole; i += STEP)                                     \
            store_##TO((to_type *)to + i, load_##FROM((const from_type *)from + i)); \
        if (rest == 0)                                                               \
            return;                                                                  \
        from_type in[STEP] = {0};                                                    \
        to_type out[STEP];                                                           \
        memcpy(in, (const from_type *)from + whole, rest * sizeof *in);              \
        store_##TO(out, load_##FROM(in));                                            \
        memcpy((to_type *)to + whole, out, rest * sizeof *out);                      \
    }

/* clang-format off */
#define CASTS(X) \
    X(BF16, elt_bf16, F32, float)   X(F32, float,   BF16, elt_bf16) \
    X(BF16, elt_bf16, F64, double)  X(F64, double,  BF16, elt_bf16) \
    X(F16,  elt_f16,  F32, float)   X(F32, float,   F16,  elt_f16) \
    X(F16,  elt_f16,  F64, double)  X(F64, double,  F16,  elt_f16) \
    X(BF16, elt_bf16, F16, elt_f16) X(F16, elt_f16, BF16, elt_bf16)
/* clang-format on */

CASTS(DEFINE_CAST)

#define LIST_CAST(FROM, from_type, TO, to_type) [ELT_##FROM][ELT_##TO] = FROM##_to_##TO,

elt_convert elt_f16c_conversion(elt_dtype from, elt_dtype to) {
    static const elt_convert casts[ELT_F64 + 1][ELT_F64 + 1] = {CASTS(LIST_CAST)};
    return from <= ELT_F64 && to <= ELT_F64 ? casts[from][to] : NULL;
}
#else
elt_convert elt_f16c_conversion(elt_dtype from, elt_dtype to) {
    (void)from, (void)to;
    return NULL;
}
#endif
