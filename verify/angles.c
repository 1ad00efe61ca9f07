#include "verify/angles.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>

typedef unsigned __int128 fraction; /* in units of 2^-128 */

enum {
    FRACTION_BITS = 128,
    LEAST_EXPONENT = -DBL_MANT_DIG,
    EXPONENTS = DBL_MAX_EXP - LEAST_EXPONENT
};

/* The fractional part of 2^exponent / (pi/2). */
static fraction quarter_turns[EXPONENTS];

static void compute_quarter_turns(void) {
    MPFR_DECL_INIT(rest, EXPONENTS + 2 * FRACTION_BITS);
    mpfr_const_pi(rest, MPFR_RNDN);
    mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
    mpfr_mul_2si(rest, rest, LEAST_EXPONENT, MPFR_RNDN);
    fraction window = 0;
    for (int bit = 1; bit < FRACTION_BITS + EXPONENTS; bit++) {
        mpfr_mul_2ui(rest, rest, 1, MPFR_RNDN);
        window = window << 1 | mpfr_get_ui(rest, MPFR_RNDZ);
        mpfr_frac(rest, rest, MPFR_RNDN);
        if (bit >= FRACTION_BITS)
            quarter_turns[bit - FRACTION_BITS] = window;
    }
}

static fraction quarter_turns_of_power(int exponent) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compute_quarter_turns);
    return quarter_turns[exponent - LEAST_EXPONENT];
}

/* The best m is the last denominator of the continued fraction that fits. */
double worst_angle(int precision, int exponent) {
    const fraction limit = (fraction)1 << precision;
    fraction dividend = ~(fraction)0, divisor = quarter_turns_of_power(exponent);
    fraction previous = 0, best = 1;
    while (divisor != 0 && dividend / divisor < limit) {
        const fraction next = dividend / divisor * best + previous, rest = dividend % divisor;
        if (next >= limit)
            break;
        previous = best, best = next;
        dividend = divisor, divisor = rest;
    }
    return ldexp((double)best, exponent);
}

int reduce_angle(float x, double *rest) {
    enum { FRACTION_DIGITS = FLT_MANT_DIG - 1, BIAS = FLT_MAX_EXP - 1 };
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint32_t significand = (bits & ((1U << FRACTION_DIGITS) - 1)) | 1U << FRACTION_DIGITS;
    const int exponent = (int)(bits >> FRACTION_DIGITS & 0xff) - BIAS - FRACTION_DIGITS;

    fraction turns = significand * quarter_turns_of_power(exponent - 2);
    turns = x < 0 ? -turns : turns;
    const fraction quarters = turns << 2;
    *rest = ((double)(int64_t)(quarters >> 64) + (double)((uint64_t)quarters >> 1) * 0x1p-63) *
            (0x1p-64 * M_PI_2);
    return (int)(((turns >> (FRACTION_BITS - 3)) + 1) / 2 % 4);
}
