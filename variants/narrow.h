/* Scalar conversions of the 16-bit floats. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "elemtune.h"

static inline float float_of_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline float bf16_to_float(elt_bf16 x) { return float_of_bits((uint32_t)x << 16); }

static inline uint32_t bits_of_float(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* Without branches, so that a loop over it vectorises. */
static inline float f16_to_float(elt_f16 x) {
    const uint32_t bits = x, rebias = (127U - 15) << 23;
    const int32_t magnitude = x & 0x7fff;
    const uint32_t subnormal = bits_of_float((float)magnitude * 0x1p-24f);
    const uint32_t other = ((uint32_t)magnitude << 13) + (magnitude < 0x7c00 ? rebias : 2 * rebias);
    const uint32_t is_subnormal = -(uint32_t)(magnitude < 0x400);
    return float_of_bits((bits & 0x8000) << 16 | (subnormal & is_subnormal) |
                         (other & ~is_subnormal));
}

/* Rounds once, to nearest even, into a 16-bit format with this many fraction bits. */
static inline uint16_t round_to_16_bits(double x, int fraction_bits) {
    const int bias = (1 << (14 - fraction_bits)) - 1;
    const uint32_t infinity = (uint32_t)(2 * bias + 1) << fraction_bits;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint32_t sign = (uint32_t)(bits >> 48) & 0x8000;
    if (isnan(x))
        return (uint16_t)(sign | infinity | 1U << (fraction_bits - 1));

    const int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    const int kept_exponent = exponent > 1 - bias ? exponent : 1 - bias;
    const int dropped = 52 - fraction_bits + kept_exponent - exponent;
    if (dropped > 53)
        return (uint16_t)sign;
    const uint64_t significand = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    const uint64_t rounded =
        (significand + (1ULL << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
    /* The leading bit, and any carry out of the fraction, add to the exponent. */
    const uint64_t magnitude = ((uint64_t)(kept_exponent + bias - 1) << fraction_bits) + rounded;
    return (uint16_t)(sign | (magnitude < infinity ? magnitude : infinity));
}

static inline elt_bf16 round_to_bf16(double x) { return round_to_16_bits(x, 7); }
static inline elt_f16 round_to_f16(double x) { return round_to_16_bits(x, 10); }
