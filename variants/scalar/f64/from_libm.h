/* The ops for which libm's function of doubles is within 1 ULP, with or without fma.
 *
 *               stated in glibc's sources    largest error found with glibc 2.36
 *     acos      0.523                        0.524 ULP at 0x1.d7f7f67b71382p-1
 *     asin      0.516                        0.519 ULP at 0x1.000000006ff77p-3
 *     atan      0.523                        0.522 ULP at 0x1.e6cd52e976218p-4
 *     atan2     0.524                        0.521 ULP
 *     exp       0.511                        0.508 ULP at -0x1.55c02d37d9182p+8
 *     exp2      0.511                        0.508 ULP at -0x1.76ad90a05759fp-3
 *     hypot     under 1                      0.754 ULP
 *     log       0.52                         0.516 ULP at 0x1.19b38ab1cb40dp+0
 *     log1p     under 1                      0.831 ULP at 0x1.9fbd520ca19e4p-2
 *     log2      0.55                         0.546 ULP at 0x1.1087fd2d0a822p+0
 *     pow       0.54                         0.508 ULP at 0x1.20e55dbae36ep-1, 0x1.8e8e5ec1d5991p+9
 */
#pragma once

#include "scalar/f64/doubles.h"

DOUBLE_FN double acos_in_doubles(double x) { return acos(x); }
DOUBLE_FN double asin_in_doubles(double x) { return asin(x); }
DOUBLE_FN double atan_in_doubles(double x) { return atan(x); }
DOUBLE_FN double atan2_in_doubles(double y, double x) { return atan2(y, x); }
DOUBLE_FN double exp_in_doubles(double x) { return exp(x); }
DOUBLE_FN double exp2_in_doubles(double x) { return exp2(x); }
DOUBLE_FN double log_in_doubles(double x) { return log(x); }
DOUBLE_FN double log1p_in_doubles(double x) { return log1p(x); }
DOUBLE_FN double log2_in_doubles(double x) { return log2(x); }

/* glibc makes exceptions of a signalling NaN, which the other variants do not. */
DOUBLE_FN double hypot_in_doubles(double x, double y) {
    return RARELY(isinf(x) || isinf(y)) ? (double)INFINITY : hypot(x, y);
}
DOUBLE_FN double pow_in_doubles(double x, double y) { return x == 1 || y == 0 ? 1 : pow(x, y); }
