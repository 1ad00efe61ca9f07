#include "verify/hard_numbers.h"

#include <math.h>

#include "verify/angles.h"
#include "verify/subject.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(source, array) (array)[random_below(source, COUNT_OF(array))]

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
