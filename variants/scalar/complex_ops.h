/* The ops on complex numbers. Beside `wide`, the includer defines WIDE_MAX_EXP. */
#pragma once

#include "exp2_angle.h"
#include "real_only_ops.h"

typedef wide_complex number;

static inline bool is_finite(number z) { return isfinite(creal(z)) && isfinite(cimag(z)); }

/* sin(x + iy), with y cut off where the result is far beyond the dtype but still finite in `wide`.
 * Products then overflow only when they are narrowed, and never give inf - inf. */
static inline number bounded_sin(wide x, wide y) {
    const wide limit = (wide)WIDE_MAX_EXP / 2;
    return sin(complex_of(x, isfinite(y) && fabs(y) > limit ? copysign(limit, y) : y));
}

#define FROM_LIBM(name) \
    static inline number op_##name(number z) { return name(z); }
LIBM_OPS(FROM_LIBM)
FROM_LIBM(sqrt)

static inline wide op_abs(number z) { return fabs(z); }
static inline wide op_angle(number z) { return carg(z); }
static inline number op_conj(number z) { return conj(z); }
static inline number op_fill(number value) { return value; }
static inline wide op_real(number z) { return creal(z); }
static inline wide op_imag(number z) { return cimag(z); }

static inline number op_exp2(number z) {
    /* The head of ln 2 is so short that its product with y is exact. */
    const wide ln2_head = 0x1.63p-1, ln2_tail = (wide)-2.12194440054690582767878541823431924e-4L;
    const wide x = creal(z), y = cimag(z);
    if (y == 0)
        return complex_of(exp2(x), y);
    if (!isfinite(y))
        return exp(z);
    if (fabs(y) >= 0x1p16)
        return exp2(x) * exp(complex_of(0, angle_of_exp2((double)y)));
    return exp2(x) * (exp(complex_of(0, y * ln2_head)) * exp(complex_of(0, y * ln2_tail)));
}

static inline number op_expm1(number z) {
    const wide x = creal(z), y = cimag(z);
    if (y == 0)
        return complex_of(expm1(x), y);
    if (!is_finite(z))
        return exp(z) - 1;
    const wide half_sine = sin(y / 2);
    return complex_of(expm1(x) * cos(y) - 2 * half_sine * half_sine, exp(x) * sin(y));
}

static inline number op_log2(number z) { return log(z) * (wide)M_LOG2El; }
static inline number op_log10(number z) { return log(z) * (wide)M_LOG10El; }

static inline number op_log1p(number z) {
    const wide x = creal(z), y = cimag(z);
    if (fabs(x) + fabs(y) < 0.5)
        return complex_of(log1p(x * (2 + x) + y * y) / 2, atan2(y, 1 + x));
    return log(complex_of(1 + x, y));
}

static inline number op_rsqrt(number z) {
    const wide size = fabs(z), zero = copysign((wide)0, -cimag(z));
    if (isinf(size))
        return complex_of(0, zero);
    return size == 0 ? complex_of(INFINITY, zero) : conj(sqrt(z)) / size;
}

static inline number op_sinc(number z) {
    const wide x = creal(z), y = cimag(z);
    if (!is_finite(z))
        return complex_of(NAN, NAN);
    if (z == 0)
        return 1;
    return sign_of_half_turns(x) * bounded_sin(PI * (x - rint(x)), PI * y) / (PI * z);
}

static inline number op_nan_to_num(number z, const elt_nan_to_num_params *p) {
    return complex_of(replace(creal(z), p), replace(cimag(z), p));
}

/* Sums are taken in doubles, since a long double would round twice. */
static inline number op_add(double complex a, double complex b) { return a + b; }
static inline number op_subtract(double complex a, double complex b) { return a - b; }
static inline number op_multiply(number a, number b) { return a * b; }
static inline number op_divide(number a, number b) { return a / b; }
static inline number op_negative(number z) { return -z; }
static inline number op_reciprocal(number z) { return 1 / z; }
static inline number op_square(number z) { return z * z; }

static inline number op_cast(number z) { return z; }
static inline number op_where(bool condition, number a, number b) { return condition ? a : b; }
static inline bool op_equal(number a, number b) { return a == b; }
static inline bool op_not_equal(number a, number b) { return a != b; }
static inline bool op_isnan(number z) { return isnan(creal(z)) || isnan(cimag(z)); }
static inline bool op_isfinite(number z) { return is_finite(z); }

static inline number op_cos_backward(number g, number z) {
    return -g * conj(bounded_sin(creal(z), cimag(z)));
}

static inline number op_tanh_backward(number g, number y) { return g * conj((1 - y) * (1 + y)); }
static inline number op_real_backward(number g) { return g; }
static inline number op_imag_backward(number g) { return complex_of(-cimag(g), creal(g)); }
