#include "tuner/verify/hard_numbers.h"

#include <math.h>
#include <mpfr.h>
#include <pthread.h>

#include "tuner/verify/subject.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(source, array) (array)[random_below(source, COUNT_OF(array))]

/* ---- The worst cases of argument reduction ---- */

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

/* The best m is the last denominator of the continued fraction that fits. */
double worst_angle(int precision, int exponent) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compute_quarter_turns);

    const fraction limit = (fraction)1 << precision;
    fraction dividend = ~(fraction)0, divisor = quarter_turns[exponent - LEAST_EXPONENT];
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

/* ---- Regions ---- */

/* With a uniform exponent in [low, high). */
static double any_between_powers(random_source *source, int low, int high) {
    const int exponent = low + (int)random_below(source, (size_t)(high - low));
    return ldexp(random_between(source, 1, 2), exponent);
}

double near(const elt_dtype_def *format, random_source *source, double x) {
    const int bits = random_below(source, 2) ? 2 : format->precision - 1;
    const double reach = any_between_powers(source, 0, bits);
    return x + rint(random_between(source, -reach, reach)) * (double)ulp_at(format, x);
}

static int end_exponent(const elt_dtype_def *format) { return ilogb(format->max_finite) + 1; }

static double any_magnitude(const elt_dtype_def *format, random_source *source) {
    return any_between_powers(source, format->min_exponent - format->precision,
                              end_exponent(format));
}

/* Where most functions are neither constant nor linear. */
static double moderate(const elt_dtype_def *format, random_source *source) {
    const int reach = random_below(source, 2) ? 5 : format->precision + 4;
    return any_between_powers(source, -reach, reach);
}

/* Up to where exponentials have overflowed or underflowed. */
static double before_saturation(const elt_dtype_def *format, random_source *source) {
    static const double shares[] = {1.2, 0.8, 0.25, 0.04};
    return random_between(source, 0, ONE_OF(source, shares) * end_exponent(format));
}

/* Zeros, poles, and the seams of argument reductions and tables. */
static double near_multiple(const elt_dtype_def *format, random_source *source) {
    static const long double units[] = {M_PI_2l, M_PI_2l, M_PI_4l,    1,
                                        0.5,     0x1p-6,  M_LN2l / 2, M_PI_2l / M_LN2l};
    const int bits = random_below(source, 2) ? 6 : format->precision + 1;
    const double count = floor(any_between_powers(source, 0, bits));
    return near(format, source, (double)(count * ONE_OF(source, units)));
}

static double near_worst_angle(const elt_dtype_def *format, random_source *source) {
    const size_t binades = (size_t)end_exponent(format);
    const int exponent = 1 - format->precision + (int)random_below(source, binades);
    return worst_angle(format->precision, exponent) * (double)(1 + random_below(source, 2));
}

static double near_one(const elt_dtype_def *format, random_source *source) {
    return near(format, source, 1);
}

static double near_power_of_two(const elt_dtype_def *format, random_source *source) {
    const double x =
        random_below(source, 2) ? moderate(format, source) : any_magnitude(format, source);
    return near(format, source, x > 0 ? ldexp(1, ilogb(x)) : 0);
}

/* Where some function of x, or some step of it, overflows, underflows or reaches its limit. */
static double near_threshold(const elt_dtype_def *format, random_source *source) {
    const double powers[] = {end_exponent(format), -format->min_exponent,
                             format->precision - format->min_exponent, format->precision};
    const double power = ONE_OF(source, powers) + (double)random_below(source, 5) - 2;
    const double logarithm = power * M_LN2;
    const double thresholds[] = {power,
                                 logarithm,
                                 logarithm / 2,
                                 logarithm / M_PI,
                                 sqrt(logarithm - log(M_PI * logarithm) / 2), /* of erfc */
                                 exp2(power / 2),
                                 exp2(-power / 2),
                                 exp2(-power),
                                 format->max_finite};
    return near(format, source, ONE_OF(source, thresholds));
}

static double special(const elt_dtype_def *format, random_source *source) {
    const double values[] = {
        0,
        1,
        INFINITY,
        NAN,
        format->max_finite,
        any_between_powers(source, format->min_exponent - format->precision, format->min_exponent)};
    return ONE_OF(source, values);
}

double hard_number(const elt_dtype_def *format, random_source *source) {
    static double (*const regions[])(const elt_dtype_def *, random_source *) = {
        any_magnitude,     any_magnitude,  moderate,      moderate,         moderate,
        before_saturation, near_multiple,  near_multiple, near_worst_angle, near_one,
        near_power_of_two, near_threshold, special};
    const double x = ONE_OF(source, regions)(format, source);
    return random_below(source, 2) ? x : -x;
}
