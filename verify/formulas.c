#include "verify/formulas.h"

#include <stdbool.h>

#define RE mpc_realref
#define IM mpc_imagref

/* 2^4096 overflows every dtype, even times the smallest number and divided by the largest. */
enum { MAX_GROWTH = 4096 };

void limit_growth(mpfr_ptr limited, mpfr_srcptr x) {
    if (mpfr_number_p(x) && mpfr_cmpabs_ui(x, MAX_GROWTH) > 0)
        mpfr_set_si(limited, mpfr_signbit(x) ? -MAX_GROWTH : MAX_GROWTH, MPFR_RNDN);
    else
        mpfr_set(limited, x, MPFR_RNDN);
}

static int is_finite(mpc_srcptr z) { return mpfr_number_p(RE(z)) && mpfr_number_p(IM(z)); }

/* ---- Real ---- */

int real_angle(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    if (mpfr_nan_p(x))
        return mpfr_set(result, x, rounding);
    return mpfr_cmp_si(x, 0) < 0 ? mpfr_const_pi(result, rounding)
                                 : mpfr_set_si(result, 0, rounding);
}

/* Not mpfr_rec_sqrt, which takes -0 to +inf. */
int real_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    mpfr_sqrt(result, x, rounding);
    return mpfr_ui_div(result, 1, result, rounding);
}

static void times_pi(mpfr_ptr result, mpfr_srcptr x) {
    REAL_VARIABLE(pi);
    mpfr_const_pi(pi, MPFR_RNDN);
    mpfr_mul(result, x, pi, MPFR_RNDN);
}

/* Sets pi (x - n) and returns (-1)^n, for the integer n nearest to x. */
static int reduce_half_turns(mpfr_ptr angle, mpfr_srcptr x) {
    REAL_VARIABLE(one);
    long n = 0;
    mpfr_set_ui(one, 1, MPFR_RNDN);
    mpfr_remquo(angle, &n, x, one, MPFR_RNDN);
    times_pi(angle, angle);
    return n % 2 ? -1 : 1;
}

int real_sinc(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    if (mpfr_zero_p(x))
        return mpfr_set_ui(result, 1, rounding);
    REAL_VARIABLE(angle);
    const int sign = reduce_half_turns(angle, x);
    mpfr_sin(result, angle, rounding);
    mpfr_mul_si(result, result, sign, rounding);
    times_pi(angle, x);
    return mpfr_div(result, result, angle, rounding);
}

int real_minus_sin(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    mpfr_sin(result, x, rounding);
    return mpfr_neg(result, result, rounding);
}

int real_one_minus_square(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    mpfr_sqr(result, x, rounding);
    return mpfr_ui_sub(result, 1, result, rounding);
}

int real_reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_ui_div(result, 1, x, rounding);
}

/* The greater, plus log1p(e^-gap). */
int real_logaddexp(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
    REAL_VARIABLE(t);
    mpfr_set_zero(t, 1);
    if (!mpfr_equal_p(x, y))
        mpfr_sub(t, x, y, MPFR_RNDN);
    mpfr_setsign(t, t, 1, MPFR_RNDN);
    limit_growth(t, t);
    mpfr_exp(t, t, MPFR_RNDN);
    mpfr_log1p(t, t, MPFR_RNDN);
    mpfr_max(result, x, y, MPFR_RNDN);
    return mpfr_add(result, result, t, rounding);
}

/* ---- Complex functions by their parts ---- */

typedef struct {
    mpfr_ptr sinh, cosh, sin, cos;
} factors;

static void factors_of(factors f, mpc_srcptr z) {
    REAL_VARIABLE(x);
    limit_growth(x, RE(z));
    mpfr_sinh(f.sinh, x, MPFR_RNDZ);
    mpfr_cosh(f.cosh, x, MPFR_RNDZ);
    mpfr_sin_cos(f.sin, f.cos, IM(z), MPFR_RNDZ);
}

int sinh_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    COMPLEX_VARIABLE(turn);
    factors_of((factors){RE(result), IM(result), IM(turn), RE(turn)}, z);
    mpfr_mul(RE(result), RE(result), RE(turn), MPC_RND_RE(rounding));
    mpfr_mul(IM(result), IM(result), IM(turn), MPC_RND_IM(rounding));
    return 0;
}

int cosh_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    COMPLEX_VARIABLE(turn);
    factors_of((factors){IM(result), RE(result), IM(turn), RE(turn)}, z);
    mpfr_mul(RE(result), RE(result), RE(turn), MPC_RND_RE(rounding));
    mpfr_mul(IM(result), IM(result), IM(turn), MPC_RND_IM(rounding));
    return 0;
}

/* (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y) */
int tanh_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    REAL_VARIABLE(sinh_x);
    REAL_VARIABLE(cos_y);
    REAL_VARIABLE(divisor);
    factors_of((factors){sinh_x, RE(result), IM(result), cos_y}, z);
    mpfr_mul(RE(result), RE(result), sinh_x, MPFR_RNDZ);
    mpfr_mul(IM(result), IM(result), cos_y, MPFR_RNDZ);
    mpfr_fmma(divisor, sinh_x, sinh_x, cos_y, cos_y, MPFR_RNDU);
    mpc_div_fr(result, result, divisor, rounding);
    return 0;
}

/* f(iz), times -i if f is odd: the circular function of a hyperbolic one. */
static int rotated(complex_formula *f, int odd, mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    COMPLEX_VARIABLE(iz);
    mpc_mul_i(iz, z, 1, rounding);
    f(result, iz, rounding);
    return odd ? mpc_mul_i(result, result, -1, rounding) : 0;
}

int cos_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    return rotated(cosh_by_parts, 0, result, z, rounding);
}

int sin_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    return rotated(sinh_by_parts, 1, result, z, rounding);
}

int tan_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    return rotated(tanh_by_parts, 1, result, z, rounding);
}

/* sqrt(1 - z) and sqrt(1 + z), from which Kahan builds asin and acos. */
static void roots_about_one(mpc_ptr below, mpc_ptr above, mpc_srcptr z) {
    mpc_neg(below, z, MPC_RNDNN);
    mpc_add_ui(below, below, 1, MPC_RNDNN);
    mpc_sqrt(below, below, MPC_RNDNN);
    mpc_add_ui(above, z, 1, MPC_RNDNN);
    mpc_sqrt(above, above, MPC_RNDNN);
}

int asin_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    COMPLEX_VARIABLE(a);
    COMPLEX_VARIABLE(b);
    roots_about_one(a, b, z);
    mpfr_fmms(RE(result), RE(a), RE(b), IM(a), IM(b), MPFR_RNDN);
    mpfr_atan2(RE(result), RE(z), RE(result), MPC_RND_RE(rounding));
    mpfr_fmms(IM(result), RE(a), IM(b), IM(a), RE(b), MPFR_RNDN);
    mpfr_asinh(IM(result), IM(result), MPC_RND_IM(rounding));
    return 0;
}

int acos_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    COMPLEX_VARIABLE(a);
    COMPLEX_VARIABLE(b);
    roots_about_one(a, b, z);
    mpfr_atan2(RE(result), RE(a), RE(b), MPC_RND_RE(rounding));
    mpfr_mul_2ui(RE(result), RE(result), 1, MPFR_RNDN);
    mpfr_fmms(IM(result), RE(b), IM(a), IM(b), RE(a), MPFR_RNDN);
    mpfr_asinh(IM(result), IM(result), MPC_RND_IM(rounding));
    return 0;
}

/* For y >= 0: atan2(2x, (1 - y)(1 + y) - x^2) / 2 + i log1p(4y / ((1 - y)^2 + x^2)) / 4 */
int atan_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    REAL_VARIABLE(y);
    REAL_VARIABLE(below);
    REAL_VARIABLE(t);
    mpfr_abs(y, IM(z), MPFR_RNDN);
    mpfr_ui_sub(below, 1, y, MPFR_RNDN);
    mpfr_add_ui(t, y, 1, MPFR_RNDN);
    mpfr_fmms(t, below, t, RE(z), RE(z), MPFR_RNDN);
    mpfr_div_2ui(t, t, 1, MPFR_RNDN);
    mpfr_atan2(RE(result), RE(z), t, MPC_RND_RE(rounding));
    mpfr_div_2ui(RE(result), RE(result), 1, MPFR_RNDN);

    mpfr_fmma(t, below, below, RE(z), RE(z), MPFR_RNDN);
    mpfr_div(t, y, t, MPFR_RNDN);
    mpfr_mul_2ui(t, t, 2, MPFR_RNDN);
    mpfr_log1p(t, t, MPC_RND_IM(rounding));
    mpfr_div_2ui(t, t, 2, MPFR_RNDN);
    mpfr_copysign(IM(result), t, IM(z), MPFR_RNDN);
    return 0;
}

int asinh_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    return rotated(asin_by_parts, 1, result, z, rounding);
}

int atanh_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    return rotated(atan_by_parts, 1, result, z, rounding);
}

/* acosh z is +-i acos z, whichever lies in the right half plane. */
static int acosh_from(complex_formula *acos, mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    acos(result, z, rounding);
    mpfr_swap(RE(result), IM(result));
    mpfr_abs(RE(result), RE(result), MPFR_RNDN);
    mpfr_setsign(IM(result), IM(result), !mpfr_nan_p(IM(z)) && mpfr_signbit(IM(z)), MPFR_RNDN);
    return 0;
}

int acosh_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    return acosh_from(acos_by_parts, result, z, rounding);
}

/* log|z| is log1p(x^2 + y^2 - 1) / 2 near the unit circle, where the larger square less 1 is exact.
 */
int log_by_parts(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    const bool x_is_larger = mpfr_cmpabs(RE(z), IM(z)) > 0;
    mpfr_srcptr larger = x_is_larger ? RE(z) : IM(z), smaller = x_is_larger ? IM(z) : RE(z);
    REAL_VARIABLE(t);
    mpc_norm(t, z, MPFR_RNDN);
    if (mpfr_cmp_d(t, 0.5) > 0 && mpfr_cmp_d(t, 2) < 0) {
        mpfr_sqr(t, larger, MPFR_RNDN);
        mpfr_sub_ui(t, t, 1, MPFR_RNDN);
        mpfr_fma(t, smaller, smaller, t, MPFR_RNDN);
        mpfr_log1p(t, t, MPC_RND_RE(rounding));
    } else {
        mpfr_log(t, t, MPC_RND_RE(rounding));
    }
    mpfr_div_2ui(RE(result), t, 1, MPFR_RNDN);
    mpc_arg(IM(result), z, MPC_RND_IM(rounding));
    return 0;
}

/* ---- Complex, for all inputs ---- */

int complex_abs(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    mpfr_set_zero(IM(result), 1);
    return MPC_INEX(mpc_abs(RE(result), z, MPC_RND_RE(rounding)), 0);
}

int complex_angle(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    mpfr_set_zero(IM(result), 1);
    return MPC_INEX(mpc_arg(RE(result), z, MPC_RND_RE(rounding)), 0);
}

/* MPC predates the change to Annex G by which tanh(0 + i inf) and tanh(0 + i NaN) keep the 0. */
int complex_tanh(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    const int inexact = mpc_tanh(result, z, rounding);
    if (mpfr_zero_p(RE(z)))
        mpfr_set(RE(result), RE(z), MPFR_RNDN);
    return inexact;
}

int complex_tan(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    return rotated(complex_tanh, 1, result, z, rounding);
}

/* growth(x) (cos y + i sin y), at the precision of the result, with the special cases of cexp. */
static void exponential(mpc_ptr result, real_formula *growth, mpfr_srcptr x, mpfr_srcptr y) {
    if (!mpfr_number_p(y)) {
        mpc_set_fr_fr(result, x, y, MPC_RNDNN);
        mpc_exp(result, result, MPC_RNDNN);
        return;
    }
    mpfr_t size;
    mpfr_init2(size, mpfr_get_prec(RE(result)));
    limit_growth(size, x);
    growth(size, size, MPFR_RNDZ);
    mpfr_sin_cos(IM(result), RE(result), y, MPFR_RNDZ);
    mpfr_mul(RE(result), RE(result), size, MPFR_RNDZ);
    if (!mpfr_zero_p(y))
        mpfr_mul(IM(result), IM(result), size, MPFR_RNDZ);
    mpfr_clear(size);
}

int complex_exp(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    (void)rounding;
    exponential(result, mpfr_exp, RE(z), IM(z));
    return 0;
}

/* The angle y ln 2 has as many more bits as its whole turns take up. */
int complex_exp2(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    const mpfr_exp_t exponent = mpfr_regular_p(IM(z)) ? mpfr_get_exp(IM(z)) : 0;
    mpfr_t y;
    mpfr_init2(y, ORACLE_BITS + (exponent > 0 ? exponent : 0));
    mpfr_const_log2(y, MPFR_RNDN);
    mpfr_mul(y, y, IM(z), MPC_RND_IM(rounding));
    exponential(result, mpfr_exp2, RE(z), y);
    mpfr_clear(y);
    return 0;
}

/* exp(z) - 1, with as many more bits as the subtraction loses. */
int complex_expm1(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    mpfr_srcptr larger = mpfr_cmpabs(RE(z), IM(z)) > 0 ? RE(z) : IM(z);
    const mpfr_exp_t exponent = mpfr_regular_p(larger) ? mpfr_get_exp(larger) : 0;
    COMPLEX_VARIABLE(power);
    mpc_set_prec(power, ORACLE_BITS + (exponent < 0 ? -exponent : 0));
    exponential(power, mpfr_exp, RE(z), IM(z));
    return mpc_sub_ui(result, power, 1, rounding);
}

int complex_acosh(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    return acosh_from(mpc_acos, result, z, rounding);
}

static int log_in_base(unsigned long base, mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    REAL_VARIABLE(unit);
    mpfr_log_ui(unit, base, MPFR_RNDN);
    log_by_parts(result, z, rounding);
    return mpc_div_fr(result, result, unit, rounding);
}

int complex_log2(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    return log_in_base(2, result, z, rounding);
}

int complex_log10(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    return log_in_base(10, result, z, rounding);
}

/* Where 1 + z would lose z, the series ends with z itself. */
int complex_log1p(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    COMPLEX_VARIABLE(sum);
    mpc_abs(RE(sum), z, MPFR_RNDN);
    if (mpfr_number_p(RE(sum)) && mpfr_cmp_ui_2exp(RE(sum), 1, -ORACLE_BITS / 2) < 0)
        return mpc_set(result, z, rounding);
    mpc_add_ui(sum, z, 1, MPC_RNDNN);
    return log_by_parts(result, sum, rounding);
}

/* MPC's own division is needed only for its special cases. */
int complex_divide(mpc_ptr result, mpc_srcptr z, mpc_srcptr w, mpc_rnd_t rounding) {
    if (!is_finite(z) || !is_finite(w) || mpc_cmp_si(w, 0) == 0)
        return mpc_div(result, z, w, rounding);
    REAL_VARIABLE(norm);
    mpc_norm(norm, w, MPFR_RNDN);
    mpfr_fmma(RE(result), RE(z), RE(w), IM(z), IM(w), MPFR_RNDN);
    mpfr_fmms(IM(result), IM(z), RE(w), RE(z), IM(w), MPFR_RNDN);
    return mpc_div_fr(result, result, norm, rounding);
}

int complex_reciprocal(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    COMPLEX_VARIABLE(one);
    mpc_set_ui(one, 1, MPC_RNDNN);
    return complex_divide(result, one, z, rounding);
}

/* Given one operand twice, MPC would skip Annex G's rules for products. */
int complex_square(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    COMPLEX_VARIABLE(copy);
    mpc_set(copy, z, MPC_RNDNN);
    return mpc_mul(result, z, copy, rounding);
}

int complex_rsqrt(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    REAL_VARIABLE(size);
    mpc_abs(size, z, MPFR_RNDN);
    if (mpfr_inf_p(size) || mpfr_zero_p(size)) {
        mpfr_ui_div(RE(result), 1, size, MPFR_RNDN);
        mpfr_set_zero(IM(result), mpfr_signbit(IM(z)) ? 1 : -1);
        return 0;
    }
    mpc_sqrt(result, z, MPC_RNDNN);
    mpc_conj(result, result, MPC_RNDNN);
    return mpc_div_fr(result, result, size, rounding);
}

int complex_sinc(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    if (!is_finite(z)) {
        mpc_set_nan(result);
        return 0;
    }
    if (mpc_cmp_si(z, 0) == 0)
        return mpc_set_ui(result, 1, rounding);
    COMPLEX_VARIABLE(w);
    REAL_VARIABLE(norm);
    const int sign = reduce_half_turns(RE(w), RE(z));
    times_pi(IM(w), IM(z));
    sin_by_parts(result, w, rounding);
    times_pi(RE(w), RE(z));
    mpc_norm(norm, w, MPFR_RNDU);
    mpfr_mul_si(norm, norm, sign, MPFR_RNDN);
    mpc_conj(w, w, rounding);
    mpc_mul(result, result, w, rounding);
    return mpc_div_fr(result, result, norm, rounding);
}

int complex_minus_sin(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    sin_by_parts(result, z, rounding);
    return mpc_neg(result, result, rounding);
}

/* By its factors, since a rounded z^2 would lose a tiny imaginary part's square beside 1. */
int complex_one_minus_square(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding) {
    COMPLEX_VARIABLE(sum);
    mpc_add_ui(sum, z, 1, rounding);
    mpc_ui_sub(result, 1, z, rounding);
    return mpc_mul(result, result, sum, rounding);
}
