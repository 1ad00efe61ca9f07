/* What device code needs in order to compile as host code. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

extern "C" {
#include "position.h"
}

#define __device__
#define __global__ __attribute__((flatten))
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __grid_constant__
#define __launch_bounds__(threads, blocks)

struct alignas(16) uint4 {
    uint32_t x, y, z, w;
};

template <class To, class From> static inline To same_bits(From x) {
    To y;
    memcpy(&y, &x, sizeof y);
    return y;
}

static inline uint32_t __float_as_uint(float x) { return same_bits<uint32_t>(x); }
static inline float __uint_as_float(uint32_t x) { return same_bits<float>(x); }
static inline int64_t __double_as_longlong(double x) { return same_bits<int64_t>(x); }
static inline double __longlong_as_double(int64_t x) { return same_bits<double>(x); }

static inline uint32_t __byte_perm(uint32_t low, uint32_t high, uint32_t choices) {
    uint32_t result = 0;
    for (int k = 0; k < 4; k++)
        result |= (uint32_t)(uint8_t)(((uint64_t)high << 32 | low) >> 8 * (choices >> 4 * k & 7))
                  << 8 * k;
    return result;
}

/* A GPU's f32 arithmetic has one NaN, unlike any that a CPU makes. */
static inline float with_gpu_nan(float x) { return isnan(x) ? __uint_as_float(0x7fffffff) : x; }

static inline float __fmaf_rn(float a, float b, float c) { return with_gpu_nan(fmaf(a, b, c)); }
static inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
static inline float __fsqrt_rn(float x) { return with_gpu_nan(sqrtf(x)); }
static inline double __dsqrt_rn(double x) { return sqrt(x); }
