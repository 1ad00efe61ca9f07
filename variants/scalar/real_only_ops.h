/* The ops that refuse complex numbers. The complex dtypes compile these too, and leave them out. */
#pragma once

#include "activations.h"

static inline wide op_atan2(wide y, wide x) { return atan2(y, x); }
static inline wide op_cbrt(wide x) { return cbrt(x); }
static inline wide_complex op_cis(wide x) { return complex_of(cos(x), sin(x)); }
static inline wide op_erf(wide x) { return erf(x); }
static inline wide op_erfc(wide x) { return erfc(x); }
static inline wide op_exp10(wide x) { return pow((wide)10, x); }
static inline wide op_hypot(wide x, wide y) { return hypot(x, y); }
static inline wide op_pow(wide x, wide y) { return pow(x, y); }
static inline wide_pair op_sincos(wide x) { return (wide_pair){sin(x), cos(x)}; }

static inline wide op_logaddexp(wide a, wide b) {
    return fmax(a, b) + log1p(exp(a == b ? 0 : -fabs(a - b)));
}

/* ---- Exact ops, for which a double is wide enough ---- */

static inline double op_ceil(double x) { return ceil(x); }
static inline double op_floor(double x) { return floor(x); }
static inline double op_rint(double x) { return rint(x); }
static inline double op_trunc(double x) { return trunc(x); }
static inline double op_sign(double x) { return isnan(x) ? x : (x > 0) - (x < 0); }

static inline double op_maximum(double a, double b) {
    return isnan(a) || a > b || (a == b && !signbit(a)) ? a : b;
}
static inline double op_minimum(double a, double b) {
    return isnan(a) || a < b || (a == b && signbit(a)) ? a : b;
}
static inline double op_clip(double x, double low, double high) {
    return op_minimum(op_maximum(x, low), high);
}

static inline bool op_less(double a, double b) { return a < b; }
static inline bool op_less_equal(double a, double b) { return a <= b; }
static inline bool op_greater(double a, double b) { return a > b; }
static inline bool op_greater_equal(double a, double b) { return a >= b; }

static inline bool op_logical_and(bool a, bool b) { return a && b; }
static inline bool op_logical_or(bool a, bool b) { return a || b; }
static inline bool op_logical_not(bool x) { return !x; }
