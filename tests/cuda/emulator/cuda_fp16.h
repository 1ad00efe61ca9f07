/* CUDA's f16 conversions, on the host. */
#pragma once

#include "narrow.h"

typedef elt_f16 __half;

struct __half2 {
    __half x, y;
};

static inline __half __ushort_as_half(uint16_t bits) { return bits; }
static inline uint16_t __half_as_ushort(__half x) { return x; }
static inline float __half2float(__half x) { return f16_to_float(x); }
static inline __half __float2half_rn(float x) { return round_to_f16((double)x); }
static inline __half2 __floats2half2_rn(float x, float y) {
    return {__float2half_rn(x), __float2half_rn(y)};
}
static inline uint32_t __heq2_mask(__half2 a, __half2 b) {
    return (f16_to_float(a.x) == f16_to_float(b.x) ? 0xffff : 0) |
           (f16_to_float(a.y) == f16_to_float(b.y) ? 0xffff0000 : 0);
}
