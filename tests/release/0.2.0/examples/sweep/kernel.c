/* 10^x on f32, as 2^k 10^r. k is the whole number nearest to x log2(10), so |r| is at most
 * log10(2) / 2, where a short Taylor series gives 10^r. The sweep defines these knobs:
 *
 *     DEGREE    of the series. Too low a degree misses the bound
 *     CHAINS    of Horner's rule that share its terms. More wait less, but multiply more
 *     UNROLL    the vectors in one turn of the loop
 *     PREFETCH  how many bytes ahead the input is fetched, or 0 for not at all */
#include <elemtune/plugin.h>
#include <immintrin.h>
#include <math.h>

enum { LANES = 8, STRIDE = LANES * UNROLL };

#define INLINE static inline __attribute__((always_inline))

/* ln(10)^i / i!, which the compiler works out. */
INLINE __m256 coefficient(int i) {
    double value = 1;
#pragma GCC unroll 16
    for (int j = 1; j <= i; j++)
        value *= M_LN10 / j;
    return _mm256_set1_ps((float)value);
}

/* The terms first, first + CHAINS, ... divided by r^first. `step` is r^CHAINS. */
INLINE __m256 chain(int first, __m256 step) {
    const int last = DEGREE - (DEGREE - first) % CHAINS;
    __m256 sum = coefficient(last);
#pragma GCC unroll 16
    for (int i = last - CHAINS; i >= first; i -= CHAINS)
        sum = _mm256_fmadd_ps(sum, step, coefficient(i));
    return sum;
}

INLINE __m256 series(__m256 r) {
    __m256 step = r;
#pragma GCC unroll 16
    for (int c = 1; c < CHAINS; c++)
        step *= r;
    __m256 sum = chain(CHAINS, step);
#pragma GCC unroll 16
    for (int first = CHAINS - 1; first >= 1; first--)
        sum = _mm256_fmadd_ps(sum, r, chain(first, step));
    return _mm256_fmadd_ps(sum, r, coefficient(0));
}

INLINE __m256 power_of_two(__m256i k) {
    return (__m256)_mm256_slli_epi32(_mm256_add_epi32(k, _mm256_set1_epi32(127)), 23);
}

INLINE __m256 exp10_8(__m256 x) {
    const double log10_2 = M_LN2 / M_LN10;
    const float high = (float)log10_2, low = (float)(log10_2 - high);
    /* Beyond these the result is 0 or infinite. In this order of operands, a NaN stays. */
    x = _mm256_min_ps(_mm256_set1_ps(39), _mm256_max_ps(_mm256_set1_ps(-46), x));
    const __m256i k = _mm256_cvtps_epi32(x * (float)(1 / log10_2));
    __m256 r = _mm256_fnmadd_ps(_mm256_cvtepi32_ps(k), _mm256_set1_ps(high), x);
    r = _mm256_fnmadd_ps(_mm256_cvtepi32_ps(k), _mm256_set1_ps(low), r);
    /* 2^k may be too small or too large for a float, so it comes in two halves. */
    const __m256i half = _mm256_srai_epi32(k, 1);
    return series(r) * power_of_two(half) * power_of_two(_mm256_sub_epi32(k, half));
}

elt_status exp10_f32(size_t n, const void *a, const void *b, void *out, const void *params,
                     const elt_context *context) {
    (void)b, (void)params, (void)context;
    const float *x = a;
    float *y = out;
    for (; n >= STRIDE; n -= STRIDE, x += STRIDE, y += STRIDE) {
        if (PREFETCH)
            __builtin_prefetch((const char *)x + PREFETCH);
        __m256 results[UNROLL];
#pragma GCC unroll 16
        for (size_t u = 0; u < UNROLL; u++)
            results[u] = exp10_8(_mm256_loadu_ps(x + u * LANES));
#pragma GCC unroll 16
        for (size_t u = 0; u < UNROLL; u++)
            _mm256_storeu_ps(y + u * LANES, results[u]);
    }
    const __m256i lane = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    for (size_t i = 0; i < n; i += LANES) {
        const __m256i inside = _mm256_cmpgt_epi32(_mm256_set1_epi32((int)(n - i)), lane);
        _mm256_maskstore_ps(y + i, inside, exp10_8(_mm256_maskload_ps(x + i, inside)));
    }
    return ELT_OK;
}
