#include "verify/oracle.h"

#include <math.h>

#include "verify/activations.h"
#include "verify/formulas.h"

/* ---- Ops that only compare and move parts ---- */

typedef elt_wide reference(const elt_wide *x, int is_complex, const void *params);

#define MOVE(name, ...)                                                           \
    static elt_wide name(const elt_wide *x, int is_complex, const void *params) { \
        return (void)is_complex, (void)params, (elt_wide){__VA_ARGS__};           \
    }

static long double finite_part(long double x, const elt_nan_to_num_params *p) {
    return isfinite(x) ? x : isnan(x) ? p->nan : signbit(x) ? p->neginf : p->posinf;
}

/* NaN wins, and -0 is under +0. */
static long double greater(long double a, long double b) {
    if (isnan(a) || isnan(b))
        return NAN;
    return a == 0 && b == 0 ? a + b : fmaxl(a, b);
}

static long double lesser(long double a, long double b) { return -greater(-a, -b); }

MOVE(same, x->re, x->im)
MOVE(conjugate, x->re, -x->im)
MOVE(real_part, x->re, 0)
MOVE(imaginary_part, x->im, 0)
MOVE(times_i, is_complex ? -x->im : 0, x->re)
MOVE(negated, -x->re, -x->im)
MOVE(chosen, x[x->re != 0 ? 1 : 2].re, x[x->re != 0 ? 1 : 2].im)
MOVE(signum, isnan(x->re) ? x->re : (x->re > 0) - (x->re < 0), 0)
MOVE(rectified, greater(x->re, 0), 0)
MOVE(maximum, greater(x[0].re, x[1].re), 0)
MOVE(minimum, lesser(x[0].re, x[1].re), 0)
MOVE(clipped, lesser(greater(x[0].re, x[1].re), x[2].re), 0)
MOVE(is_less, x[0].re < x[1].re, 0)
MOVE(is_at_most, x[0].re <= x[1].re, 0)
MOVE(is_greater, x[0].re > x[1].re, 0)
MOVE(is_at_least, x[0].re >= x[1].re, 0)
MOVE(is_equal, x[0].re == x[1].re && x[0].im == x[1].im, 0)
MOVE(is_unequal, x[0].re != x[1].re || x[0].im != x[1].im, 0)
MOVE(has_nan, isnan(x->re) || isnan(x->im), 0)
MOVE(is_finite, isfinite(x->re) && isfinite(x->im), 0)
MOVE(both, x[0].re != 0 && x[1].re != 0, 0)
MOVE(either, x[0].re != 0 || x[1].re != 0, 0)
MOVE(is_false, x->re == 0, 0)
MOVE(made_finite, finite_part(x->re, params), finite_part(x->im, params))

/* ---- The ops ---- */

/* A formula's arguments are the op's inputs and then its params. A gradient's formula is the
 * derivative, and does not take g. */
typedef struct {
    real_formula *on_real;
    complex_formula *on_complex;
    complex_formula *by_parts; /* stands in for on_complex where that could be slow */
    real_formula *second;      /* the second output, or the imaginary part of a real op's */
    real_formula2 *on_reals;
    complex_formula2 *on_complexes;
    reference *move;
    conventions is;
} definition;

#define GRADIENT .is.is_gradient = true
#define ACTIVATION_GRADIENT GRADIENT, .is.ulps = OF_FIRST_INPUT
#define BY_CLASS .is.by_class = true
#define STEEP .is.steep = true
#define SIGNS(op) .is.signs = SIGNS_OF_##op

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
static const definition definitions[] = {
    [ELT_OP_ABS] = {mpfr_abs, complex_abs},
    [ELT_OP_ACOS] = {mpfr_acos, mpc_acos, acos_by_parts, SIGNS(ACOS)},
    [ELT_OP_ANGLE] = {real_angle, complex_angle},
    [ELT_OP_ASIN] = {mpfr_asin, mpc_asin, asin_by_parts, SIGNS(ACOS)},
    [ELT_OP_ATAN] = {mpfr_atan, mpc_atan, atan_by_parts, SIGNS(ACOS)},
    [ELT_OP_CONJ] = {.move = conjugate},
    [ELT_OP_COS] = {mpfr_cos, mpc_cos, cos_by_parts, SIGNS(COS)},
    [ELT_OP_COS_BACKWARD] = {real_minus_sin, complex_minus_sin, GRADIENT},
    [ELT_OP_COSH] = {mpfr_cosh, mpc_cosh, cosh_by_parts, SIGNS(COSH)},
    [ELT_OP_ERFC] = {mpfr_erfc},
    [ELT_OP_EXP2] = {mpfr_exp2, complex_exp2, SIGNS(EXP)},
    [ELT_OP_EXPM1] = {mpfr_expm1, complex_expm1, SIGNS(EXP)},
    [ELT_OP_FILL] = {.move = same},
    [ELT_OP_IMAG] = {.move = imaginary_part},
    [ELT_OP_IMAG_BACKWARD] = {.move = times_i},
    [ELT_OP_NAN_TO_NUM] = {.move = made_finite},
    [ELT_OP_REAL] = {.move = real_part},
    [ELT_OP_REAL_BACKWARD] = {.move = same},
    [ELT_OP_RSQRT] = {real_rsqrt, complex_rsqrt, SIGNS(ACOS)},
    [ELT_OP_SIN] = {mpfr_sin, mpc_sin, sin_by_parts, SIGNS(SIN)},
    [ELT_OP_SINC] = {real_sinc, complex_sinc, .is.unsigned_zeros = true},
    [ELT_OP_SINH] = {mpfr_sinh, mpc_sinh, sinh_by_parts, SIGNS(SINH)},
    [ELT_OP_TAN] = {mpfr_tan, complex_tan, tan_by_parts, SIGNS(TAN)},
    [ELT_OP_TANH] = {mpfr_tanh, complex_tanh, tanh_by_parts, SIGNS(TANH)},
    [ELT_OP_TANH_BACKWARD] = {real_one_minus_square, complex_one_minus_square, GRADIENT},
    [ELT_OP_EXP] = {mpfr_exp, complex_exp, SIGNS(EXP)},
    [ELT_OP_LOG] = {mpfr_log, mpc_log, log_by_parts},
    [ELT_OP_POW] = {.on_reals = mpfr_pow},
    [ELT_OP_SINCOS] = {mpfr_sin, .second = mpfr_cos},
    [ELT_OP_LEAKY_RELU] = {.on_reals = real_leaky_relu},
    [ELT_OP_LOG2] = {mpfr_log2, complex_log2},
    [ELT_OP_LOG10] = {mpfr_log10, complex_log10},
    [ELT_OP_LOG1P] = {mpfr_log1p, complex_log1p},
    [ELT_OP_SQRT] = {mpfr_sqrt, mpc_sqrt, SIGNS(ACOS)},
    [ELT_OP_ASINH] = {mpfr_asinh, mpc_asinh, asinh_by_parts, SIGNS(ASINH)},
    [ELT_OP_ACOSH] = {mpfr_acosh, complex_acosh, acosh_by_parts},
    [ELT_OP_ATANH] = {mpfr_atanh, mpc_atanh, atanh_by_parts, SIGNS(ASINH)},
    [ELT_OP_NEGATIVE] = {.move = negated},
    [ELT_OP_SQUARE] = {mpfr_sqr, complex_square, BY_CLASS},
    [ELT_OP_RECIPROCAL] = {real_reciprocal, complex_reciprocal, BY_CLASS},
    [ELT_OP_CBRT] = {mpfr_cbrt},
    [ELT_OP_EXP10] = {mpfr_exp10},
    [ELT_OP_ERF] = {mpfr_erf},
    [ELT_OP_FLOOR] = {mpfr_rint_floor},
    [ELT_OP_CEIL] = {mpfr_rint_ceil},
    [ELT_OP_TRUNC] = {mpfr_rint_trunc},
    [ELT_OP_RINT] = {mpfr_rint_roundeven},
    [ELT_OP_SIGN] = {.move = signum},
    [ELT_OP_SIGMOID] = {real_sigmoid},
    [ELT_OP_SOFTPLUS] = {real_softplus},
    [ELT_OP_SILU] = {real_silu},
    [ELT_OP_GELU] = {real_gelu, STEEP},
    [ELT_OP_GELU_TANH] = {real_gelu_tanh, STEEP},
    [ELT_OP_RELU] = {.move = rectified},
    [ELT_OP_ELU] = {.on_reals = real_elu},
    [ELT_OP_SIGMOID_BACKWARD] = {sigmoid_slope_by_value, ACTIVATION_GRADIENT},
    [ELT_OP_SOFTPLUS_BACKWARD] = {real_sigmoid, ACTIVATION_GRADIENT},
    [ELT_OP_SILU_BACKWARD] = {silu_slope, ACTIVATION_GRADIENT},
    [ELT_OP_GELU_BACKWARD] = {gelu_slope, ACTIVATION_GRADIENT},
    [ELT_OP_GELU_TANH_BACKWARD] = {gelu_tanh_slope, ACTIVATION_GRADIENT},
    [ELT_OP_RELU_BACKWARD] = {relu_slope, GRADIENT},
    [ELT_OP_LEAKY_RELU_BACKWARD] = {.on_reals = leaky_relu_slope, GRADIENT},
    [ELT_OP_ELU_BACKWARD] = {.on_reals = elu_slope, ACTIVATION_GRADIENT},
    [ELT_OP_ADD] = {.on_reals = mpfr_add, mpc_add},
    [ELT_OP_SUBTRACT] = {.on_reals = mpfr_sub, mpc_sub},
    [ELT_OP_MULTIPLY] = {.on_reals = mpfr_mul, mpc_mul, BY_CLASS},
    [ELT_OP_DIVIDE] = {.on_reals = mpfr_div, complex_divide, BY_CLASS},
    [ELT_OP_ATAN2] = {.on_reals = mpfr_atan2},
    [ELT_OP_HYPOT] = {.on_reals = mpfr_hypot},
    [ELT_OP_MAXIMUM] = {.move = maximum},
    [ELT_OP_MINIMUM] = {.move = minimum},
    [ELT_OP_LOGADDEXP] = {.on_reals = real_logaddexp, .is.ulps = OF_GREATER_INPUT},
    [ELT_OP_CLIP] = {.move = clipped},
    [ELT_OP_LESS] = {.move = is_less},
    [ELT_OP_LESS_EQUAL] = {.move = is_at_most},
    [ELT_OP_GREATER] = {.move = is_greater},
    [ELT_OP_GREATER_EQUAL] = {.move = is_at_least},
    [ELT_OP_EQUAL] = {.move = is_equal},
    [ELT_OP_NOT_EQUAL] = {.move = is_unequal},
    [ELT_OP_ISNAN] = {.move = has_nan},
    [ELT_OP_ISFINITE] = {.move = is_finite},
    [ELT_OP_LOGICAL_AND] = {.move = both},
    [ELT_OP_LOGICAL_OR] = {.move = either},
    [ELT_OP_LOGICAL_NOT] = {.move = is_false},
    [ELT_OP_WHERE] = {.move = chosen},
    [ELT_OP_CIS] = {mpfr_cos, .second = mpfr_sin},
    [ELT_OP_CAST] = {.move = same},
};

#define COUNT(...) +1 /* NOLINT(bugprone-macro-parentheses) */
_Static_assert(sizeof definitions / sizeof *definitions == 1 ELT_OPS(COUNT),
               "an op lacks its line");

conventions conventions_of(const subject *s) {
    return s->built_in ? definitions[s->op].is : (conventions){0};
}

/* ---- Evaluation ---- */

/* `x` was rounded toward zero, and `inexact` says whether that lost anything. */
static long double rounded_to_odd(mpfr_ptr x, bool inexact) {
    enum { MAX_EXPONENT = LDBL_MAX_EXP - 2 * DBL_MAX_EXP };
    if (!mpfr_number_p(x) || (mpfr_zero_p(x) && !inexact))
        return mpfr_get_ld(x, MPFR_RNDN);
    const int sign = mpfr_signbit(x) ? -1 : 1;
    if (mpfr_zero_p(x) || mpfr_get_exp(x) < -MAX_EXPONENT)
        return scalbnl(sign, -MAX_EXPONENT);
    if (mpfr_get_exp(x) > MAX_EXPONENT)
        return scalbnl(sign, MAX_EXPONENT);

    MPFR_DECL_INIT(cut, LDBL_MANT_DIG);
    inexact |= mpfr_abs(cut, x, MPFR_RNDZ) != 0;
    if (inexact && mpfr_min_prec(cut) < LDBL_MANT_DIG)
        mpfr_nextabove(cut);
    return sign * mpfr_get_ld(cut, MPFR_RNDN);
}

static elt_wide argument(const subject *s, const operands *given, uint32_t index) {
    index += definitions[s->op].is.is_gradient;
    if (index < s->def->inputs)
        return given->in[index];
    return (elt_wide){((const elt_params *)s->params)->values[index - s->def->inputs], 0};
}

static elt_wide real_value(const subject *s, const operands *given) {
    const definition *d = &definitions[s->op];
    REAL_VARIABLE(x);
    REAL_VARIABLE(y);
    REAL_VARIABLE(result);
    mpfr_set_ld(x, argument(s, given, 0).re, MPFR_RNDN);
    if (d->on_reals)
        mpfr_set_ld(y, argument(s, given, 1).re, MPFR_RNDN);
    int inexact = d->on_reals ? d->on_reals(result, x, y, MPFR_RNDZ)
                              : (s->output ? d->second : d->on_real)(result, x, MPFR_RNDZ);
    if (d->is.is_gradient) {
        mpfr_set_ld(x, given->in[0].re, MPFR_RNDN);
        inexact = mpfr_mul(result, result, x, MPFR_RNDZ);
    }
    elt_wide value = {rounded_to_odd(result, inexact), 0};
    if (s->out->kind == ELT_KIND_COMPLEX)
        value.im = rounded_to_odd(result, d->second(result, x, MPFR_RNDZ));
    return value;
}

static bool is_moderate(long double x) { return x == 0 || (fabsl(x) > 0x1p-16 && fabsl(x) < 32); }

static bool could_stall_mpc(elt_wide z) {
    return isfinite(z.re) && isfinite(z.im) && !(is_moderate(z.re) && is_moderate(z.im));
}

static elt_wide complex_value(const subject *s, const operands *given) {
    const definition *d = &definitions[s->op];
    const elt_wide at = argument(s, given, 0);
    COMPLEX_VARIABLE(z);
    COMPLEX_VARIABLE(result);
    mpc_set_ld_ld(z, at.re, at.im, MPC_RNDNN);
    COMPLEX_VARIABLE(w);
    if (d->on_complexes)
        mpc_set_ld_ld(w, given->in[1].re, given->in[1].im, MPC_RNDNN);
    complex_formula *formula = d->by_parts && could_stall_mpc(at) ? d->by_parts : d->on_complex;
    int inexact =
        d->on_complexes ? d->on_complexes(result, z, w, MPC_RNDZZ) : formula(result, z, MPC_RNDZZ);
    if (d->is.is_gradient) {
        mpc_set_ld_ld(z, given->in[0].re, given->in[0].im, MPC_RNDNN);
        mpc_conj(result, result, MPC_RNDNN);
        inexact = mpc_mul(result, result, z, MPC_RNDZZ);
    }
    return (elt_wide){rounded_to_odd(mpc_realref(result), MPC_INEX_RE(inexact)),
                      rounded_to_odd(mpc_imagref(result), MPC_INEX_IM(inexact))};
}

/* Only abs can leave the range, and only of the most negative value, which stays as it is. */
static elt_wide wrapped(const elt_dtype_def *dtype, elt_wide x) {
    if (dtype->kind == ELT_KIND_SIGNED && x.re == scalbnl(1, 8 * (int)dtype->bytes - 1))
        x.re = -x.re;
    return x;
}

elt_wide oracle_value(const subject *s, const operands *x) {
    const bool is_complex = s->in->kind == ELT_KIND_COMPLEX;
    reference *direct = s->built_in ? definitions[s->op].move
                        : s->output ? s->def->second_reference
                                    : s->def->reference;
    if (direct)
        return direct(x->in, is_complex, s->params);
    if (is_complex)
        return complex_value(s, x);
    return wrapped(s->out, real_value(s, x));
}

void oracle_leave_thread(void) { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
