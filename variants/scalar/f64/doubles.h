/* Arithmetic on plain doubles that needs neither fma nor an instruction that rounds to integers.
 *
 * Without fma, a product is exact only if its factors have 53 bits between them. So the functions
 * of this folder cut the leading factors short, and carry what was cut off in a small term, where
 * rounding does little harm. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The generated tables are written in these terms. */
#define LANE_TABLE static const
typedef double real;

#define DOUBLE_FN static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(condition, 0)

/* Adding this to a number under 2^51 rounds it to an integer, which then fills the low bits. */
#define INTEGER_SHIFT 0x1.8p52

/* An unevaluated sum, in which `small` is far less than `big`. */
typedef struct {
    double big, small;
} double_pair;

DOUBLE_FN uint64_t bits_of_double(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

DOUBLE_FN double double_of_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* The multiple of `unit`, a power of two, that is nearest to x. |x| must be under 2^51 units. */
DOUBLE_FN double nearest_multiple(double x, double unit) {
    const double shift = INTEGER_SHIFT * unit;
    return (x + shift) - shift;
}

DOUBLE_FN double leading_26_bits(double x) {
    return double_of_bits(bits_of_double(x) & (UINT64_MAX << 27));
}

/* The lesser of the two, or NaN if x is NaN. */
DOUBLE_FN double at_most(double limit, double x) { return limit < x ? limit : x; }

/* The greater of the two, or NaN if x is NaN. */
DOUBLE_FN double at_least(double limit, double x) { return limit > x ? limit : x; }

DOUBLE_FN double rounded(double_pair x) { return x.big + x.small; }

/* a + b exactly, if a's exponent is at least b's. */
DOUBLE_FN double_pair ordered_sum(double a, double b) {
    const double sum = a + b;
    return (double_pair){sum, (a - sum) + b};
}

/* a + b exactly. */
DOUBLE_FN double_pair exact_sum(double a, double b) {
    const double sum = a + b, b_part = sum - a;
    return (double_pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

DOUBLE_FN double horner(double x, const double *coefficients, size_t count) {
    double sum = coefficients[count - 1];
#pragma GCC unroll 16
    for (size_t i = 2; i <= count; i++)
        sum = sum * x + coefficients[count - i];
    return sum;
}

/* table[0] + table[1] x + table[2] x^2 + ... */
#define POLYNOMIAL(x, table) horner(x, table, sizeof(table) / sizeof *(table))
