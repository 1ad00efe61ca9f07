/* sin, cos and tan are libm's functions of doubles, except very near a multiple of pi/2.
 *
 * glibc's sources state errors of 0.55 ULP for sin and cos, and 0.62 for tan. But glibc 2.36 finds
 * the distance from a huge x to the nearest multiple only to within about 2^-93, and that distance
 * can be under 2^-60. Its tan(0x1.69eab0985179bp+246) is off by 143,270 ULP. A result that is tiny,
 * or a tangent that is huge, gives such an x away, and long double then takes over.
 *
 * Largest errors found:
 *     sin           0.53 ULP at 0x1.894027b1fa1a8p+2
 *     cos           0.53 ULP at -0x1.01b07d30d1e44p+3
 *     tan           0.58 ULP at 0x1.1a647c1daf816p+26
 *     cos_backward  1.49 ULP at g = -0x1.ffe8562f4789cp-1, x = -0x1.000c983e08717p-5
 */
#pragma once

#include <stdbool.h>

#include "scalar/f64/doubles.h"

/* At this distance from a multiple, an error of 2^-93 is under a thousandth of an ULP. */
#define TRIG_CLOSE 0x1p-26

/* Whether y, a function of x, is tiny because the reduction of x cancelled. */
DOUBLE_FN bool reduction_cancelled(double x, double y) {
    return RARELY(fabs(y) < TRIG_CLOSE) && fabs(x) > 1;
}

DOUBLE_FN double sin_in_doubles(double x) {
    const double y = sin(x);
    return reduction_cancelled(x, y) ? (double)sinl(x) : y;
}

DOUBLE_FN double cos_in_doubles(double x) {
    const double y = cos(x);
    return reduction_cancelled(x, y) ? (double)cosl(x) : y;
}

DOUBLE_FN double tan_in_doubles(double x) {
    const double y = tan(x);
    return reduction_cancelled(x, y) || RARELY(fabs(y) > 1 / TRIG_CLOSE) ? (double)tanl(x) : y;
}

typedef struct {
    double first, second;
} sine_and_cosine;

DOUBLE_FN sine_and_cosine sincos_in_doubles(double x) {
    double s, c;
    sincos(x, &s, &c);
    return (sine_and_cosine){reduction_cancelled(x, s) ? (double)sinl(x) : s,
                             reduction_cancelled(x, c) ? (double)cosl(x) : c};
}

DOUBLE_FN double _Complex cis_in_doubles(double x) {
    const sine_and_cosine both = sincos_in_doubles(x);
    return __builtin_complex(both.second, both.first);
}

/* Where the sine is subnormal it is x itself, so only the product can lose bits to underflow. */
DOUBLE_FN double cos_backward_in_doubles(double g, double x) { return -g * sin_in_doubles(x); }
