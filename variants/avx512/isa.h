/* The lane interface (math/lanes.h) on AVX-512 F, DQ, BW and VL. */
#pragma once

#include <immintrin.h>

#define ISA_NAME "avx512"
#define ISA_ID ELT_ISA_AVX512
#define REGISTER_BYTES 64
#define LANES_EXTENDED 1
#define BY_REGISTERS(with_32, with_16) with_32

#include "math/cpu_lanes.h"

#define REAL_OP(name) BY_WIDTH(_mm512_##name##_ps, _mm512_##name##_pd)
#define BITS_OP(name) BY_WIDTH(_mm512_##name##_epi32, _mm512_##name##_epi64)
#define REAL_TEST(name) BY_WIDTH(_mm512_##name##_ps_mask, _mm512_##name##_pd_mask)
#define BITS_TEST(name) BY_WIDTH(_mm512_##name##_epi32_mask, _mm512_##name##_epi64_mask)
#define MASK_OP(name) BY_WIDTH(_k##name##_mask16, _k##name##_mask8)

typedef BY_WIDTH(__mmask16, __mmask8) vmask;

LANE_FN vreal v_fma(vreal a, vreal b, vreal c) { return REAL_OP(fmadd)(a, b, c); }
LANE_FN vreal v_fms(vreal a, vreal b, vreal c) { return REAL_OP(fmsub)(a, b, c); }
LANE_FN vreal v_fnma(vreal a, vreal b, vreal c) { return REAL_OP(fnmadd)(a, b, c); }
LANE_FN vreal v_sqrt(vreal x) { return REAL_OP(sqrt)(x); }
LANE_FN vreal v_round(vreal x) { return REAL_OP(roundscale)(x, _MM_FROUND_TO_NEAREST_INT); }
LANE_FN vreal v_floor(vreal x) { return REAL_OP(roundscale)(x, _MM_FROUND_TO_NEG_INF); }
LANE_FN vreal v_min(vreal a, vreal b) { return REAL_OP(min)(a, b); }
LANE_FN vreal v_max(vreal a, vreal b) { return REAL_OP(max)(a, b); }
LANE_FN vreal v_ldexp(vreal x, vreal n) { return REAL_OP(scalef)(x, n); }

LANE_FN vmask v_eq(vreal a, vreal b) { return REAL_TEST(cmp)(a, b, _CMP_EQ_OQ); }
LANE_FN vmask v_lt(vreal a, vreal b) { return REAL_TEST(cmp)(a, b, _CMP_LT_OQ); }
LANE_FN vmask v_le(vreal a, vreal b) { return REAL_TEST(cmp)(a, b, _CMP_LE_OQ); }
LANE_FN vmask v_ne(vreal a, vreal b) { return REAL_TEST(cmp)(a, b, _CMP_NEQ_UQ); }
LANE_FN vmask v_not_lt(vreal a, vreal b) { return REAL_TEST(cmp)(a, b, _CMP_NLT_UQ); }
LANE_FN vmask v_not_le(vreal a, vreal b) { return REAL_TEST(cmp)(a, b, _CMP_NLE_UQ); }
LANE_FN vmask b_eq(vbits a, vbits b) { return BITS_TEST(cmpeq)((__m512i)a, (__m512i)b); }
LANE_FN vmask b_gt(vbits a, vbits b) { return BITS_TEST(cmpgt)((__m512i)a, (__m512i)b); }
LANE_FN vmask b_test(vbits a, vbits b) { return BITS_TEST(test)((__m512i)a, (__m512i)b); }

LANE_FN vbits b_min(vbits a, vbits b) { return (vbits)BITS_OP(min)((__m512i)a, (__m512i)b); }
LANE_FN vbits b_max(vbits a, vbits b) { return (vbits)BITS_OP(max)((__m512i)a, (__m512i)b); }

LANE_FN vmask m_none(void) { return 0; }
LANE_FN vmask m_not(vmask m) { return MASK_OP(not )(m); }
LANE_FN vmask m_and(vmask a, vmask b) { return MASK_OP(and)(a, b); }
LANE_FN vmask m_xor(vmask a, vmask b) { return MASK_OP(xor)(a, b); }

/* The compiler does not fold mask intrinsics, and most kernels' rare mask is a constant 0. Rare
 * masks are also joined sooner in general registers, where it may then put them. */
LANE_FN vmask m_or(vmask a, vmask b) { return a | b; }
LANE_FN bool is_constant_none(vmask m) { return __builtin_constant_p(m) && m == 0; }
LANE_FN vmask m_and_not(vmask a, vmask b) {
    return is_constant_none(a) || is_constant_none(b) ? a : MASK_OP(andn)(b, a);
}
LANE_FN bool m_any(vmask m) { return m != 0; }

LANE_FN vreal v_select(vmask m, vreal yes, vreal no) { return REAL_OP(mask_mov)(no, m, yes); }
LANE_FN vreal v_keep(vmask m, vreal x) { return REAL_OP(maskz_mov)(m, x); }
LANE_FN vreal v_select_by_sign(vreal sign, vreal if_set, vreal if_clear) {
    const vmask set = BY_WIDTH(_mm512_movepi32_mask, _mm512_movepi64_mask)((__m512i)sign);
    return v_select(set, if_set, if_clear);
}

LANE_FN vreal v_gather(const real *table, vbits index) {
    return BY_WIDTH(_mm512_i32gather_ps, _mm512_i64gather_pd)((__m512i)index, table, sizeof(real));
}

LANE_FN vreal load_row_parts(const real *table, const ubits *first) {
    __m512 parts = _mm512_broadcast_f32x4(_mm_loadu_ps((const float *)(table + first[0])));
    UNROLLED for (size_t p = 1; p < 4; p++) {
        const __m128 part = _mm_loadu_ps((const float *)(table + first[p * ROW_LENGTH]));
        parts = _mm512_mask_broadcast_f32x4(parts, (__mmask16)(0xf << 4 * p), part);
    }
    return (vreal)parts;
}

#define INTERLEAVE_LOW REAL_OP(unpacklo)
#define INTERLEAVE_HIGH REAL_OP(unpackhi)
#include "math/cpu_rows.h"

LANE_FN vreal lookup_in_two(const real *table, vbits index) {
    return REAL_OP(permutex2var)(v_load(table), (__m512i)index, v_load(table + LANES));
}

LANE_FN vreal v_lookup_in(const real *table, int count, vbits index) {
    if (count == 4 * LANES)
        return v_select(b_test(index, b_splat(2 * LANES)), lookup_in_two(table + 2 * LANES, index),
                        lookup_in_two(table, index));
    if (count == 2 * LANES)
        return lookup_in_two(table, index);
    vreal repeated = {0};
    UNROLLED for (int i = 0; i < LANES; i++) repeated[i] = table[i % count];
    return REAL_OP(permutexvar)((__m512i)index, repeated);
}

/* ---- Memory, for the loops ---- */

LANE_FN __mmask64 first_bytes(size_t bytes) { return ((uint64_t)1 << bytes) - 1; }

/* These touch only `bytes` bytes, fewer than a register's. */
LANE_FN vbits b_load_first(const void *from, size_t bytes) {
    return (vbits)_mm512_mask_loadu_epi8(_mm512_set1_epi8(FILLER_BYTE), first_bytes(bytes), from);
}

LANE_FN void b_store_first(void *to, size_t bytes, vbits x) {
    _mm512_mask_storeu_epi8(to, first_bytes(bytes), (__m512i)x);
}

/* A constant power of two of bytes, fewer than a register's. The others are undefined. */
LANE_FN vbits b_load_part(const void *from, int bytes) {
    if (bytes == 32)
        return (vbits)_mm512_castsi256_si512(_mm256_loadu_si256(from));
    int64_t word = 0;
    __builtin_memcpy(&word, from, bytes < 8 ? bytes : 8);
    return (vbits)_mm512_castsi128_si512(bytes == 16  ? _mm_loadu_si128(from)
                                         : bytes == 8 ? _mm_cvtsi64_si128(word)
                                                      : _mm_cvtsi32_si128((int32_t)word));
}

LANE_FN void b_stream(void *to, vbits x) { _mm512_stream_si512(to, (__m512i)x); }
LANE_FN void stream_fence(void) { _mm_sfence(); }

#include "extended.h"
