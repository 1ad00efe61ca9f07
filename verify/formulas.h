/* What the oracle needs beyond MPFR's and MPC's own functions, with their signatures.
 *
 * MPC can take minutes where the exponents of the parts are huge or far apart, since it insists on
 * rounding correctly. The *_by_parts functions are for such finite inputs: textbook formulas that
 * are free of cancellation, so that a fixed precision is enough. */
#pragma once

#include <mpc.h>

enum { ORACLE_BITS = 192 };

/* Variables that last to the end of the block. */
static inline void clear_complex(mpc_t *z) { mpc_clear(*z); }
#define REAL_VARIABLE(x) MPFR_DECL_INIT(x, ORACLE_BITS)
#define COMPLEX_VARIABLE(z)                          \
    __attribute__((cleanup(clear_complex))) mpc_t z; \
    mpc_init2(z, ORACLE_BITS)

typedef int real_formula(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
typedef int real_formula2(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding);
typedef int complex_formula(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding);
typedef int complex_formula2(mpc_ptr result, mpc_srcptr z, mpc_srcptr w, mpc_rnd_t rounding);

/* x, unless it is so large that its exponential overflows every dtype whatever multiplies it. */
void limit_growth(mpfr_ptr limited, mpfr_srcptr x);

real_formula real_angle, real_reciprocal, real_rsqrt, real_sinc, real_minus_sin,
    real_one_minus_square;
real_formula2 real_logaddexp;

complex_formula complex_abs, complex_acosh, complex_log2, complex_log10, complex_log1p,
    complex_reciprocal, complex_square, complex_angle, complex_exp, complex_exp2, complex_expm1,
    complex_rsqrt, complex_sinc, complex_tan, complex_tanh, complex_minus_sin,
    complex_one_minus_square;
complex_formula2 complex_divide;

complex_formula acos_by_parts, acosh_by_parts, asin_by_parts, asinh_by_parts, atan_by_parts,
    atanh_by_parts, cos_by_parts, cosh_by_parts, log_by_parts, sin_by_parts, sinh_by_parts,
    tan_by_parts, tanh_by_parts;
