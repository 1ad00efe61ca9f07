#include "verify/expectation.h"

#include <math.h>

#include "runtime/registry/rules.h"
#include "verify/oracle.h"

enum { RE, IM };

static bool is_finite(elt_wide z) { return isfinite(z.re) && isfinite(z.im); }
static bool is_zero(elt_wide z) { return z.re == 0 && z.im == 0; }

static bool is_infinite(elt_wide z) { return isinf(z.re) || isinf(z.im); }

/* As fpclassify. One infinite part makes an infinity, even beside NaN. */
static int class_of(elt_wide z) {
    return is_infinite(z) ? FP_INFINITE : !is_finite(z) ? FP_NAN : is_zero(z) ? FP_ZERO : FP_NORMAL;
}

static void free_sign_if(bool unspecified, expected_part *part) {
    if (unspecified)
        part->strictness = ANY_SIGN;
}

/* `angle` is the part of the input in which cos or cosh is periodic. */
static void free_signs_of_cosine(long double growth, long double angle, expected_part *parts) {
    free_sign_if(isinf(angle), &parts[RE]);
    free_sign_if(!isfinite(angle) || isnan(growth), &parts[IM]);
}

/* Where Annex G writes +-0 or +-inf. */
static void free_unspecified_signs(sign_rule rule, elt_wide z, expected_part *parts) {
    switch (rule) {
    case SIGNS_OF_ACOS:
        free_sign_if(isnan(z.im), &parts[IM]);
        break;
    case SIGNS_OF_ASINH:
        free_sign_if(isnan(z.re), &parts[RE]);
        break;
    case SIGNS_OF_COS:
        free_signs_of_cosine(z.im, z.re, parts);
        break;
    case SIGNS_OF_COSH:
        free_signs_of_cosine(z.re, z.im, parts);
        break;
    case SIGNS_OF_EXP:
        free_sign_if(!isfinite(z.im), &parts[RE]);
        free_sign_if(!isfinite(z.im), &parts[IM]);
        break;
    case SIGNS_OF_SIN:
        free_sign_if(!isfinite(z.re), &parts[IM]);
        break;
    case SIGNS_OF_SINH:
        free_sign_if(!isfinite(z.im), &parts[RE]);
        break;
    case SIGNS_OF_TAN:
        free_sign_if(!isfinite(z.re), &parts[RE]);
        break;
    case SIGNS_OF_TANH:
        free_sign_if(!isfinite(z.im), &parts[IM]);
        break;
    case SIGNS_FIXED:
        break;
    }
}

/* Errors count in ULPs of the larger part, beside which the smaller may be lost altogether. Only
 * a result that is zero as a whole, and the real axis of the exponentials, keep exact zeros. */
static void measure_by_magnitude(const subject *s, const operands *x, expectation *e) {
    expected_part *re = &e->parts[RE], *im = &e->parts[IM];
    re->ulp = im->ulp = fmaxl(re->ulp, im->ulp);
    re->strictness = im->strictness = re->value == 0 && im->value == 0 ? ANY_SIGN : LOOSE;
    if (conventions_of(s).signs == SIGNS_OF_EXP && x->in[0].im == 0)
        im->strictness = STRICT;
}

/* A 16-bit result is held to its own ULP, except where the derivative alone would underflow. */
static void measure_by_input(const subject *s, const operands *x, expected_part *part) {
    const bool is_narrow = s->out->precision < FLT_MANT_DIG;
    const long double size = conventions_of(s).ulps == OF_FIRST_INPUT
                                 ? x->in[0].re * (is_narrow ? 0x1p-100L : 1)
                             : is_narrow ? 0
                                         : fmaxl(x->in[0].re, x->in[1].re);
    part->ulp = fmaxl(part->ulp, ulp_at(s->out, size));
    part->strictness = isinf(part->value) ? STRICT : LOOSE;
}

static bool any_operand_is(int class, const subject *s, const operands *x) {
    bool any = false;
    for (int k = 0; k < operand_count(s); k++)
        any |= class_of(x->in[k]) == class;
    return any;
}

static demand demand_of(const subject *s, const operands *x) {
    const conventions is = conventions_of(s);
    const elt_wide z = x->in[0];
    const bool is_complex = s->in->kind == ELT_KIND_COMPLEX, has_nan = any_operand_is(FP_NAN, s, x);
    const bool finite = !has_nan && !any_operand_is(FP_INFINITE, s, x);
    if (is.is_gradient)
        return (is_complex && !finite) || (is.ulps != OF_RESULT && is_infinite(z)) ? ANY_NON_FINITE
                                                                                   : WITHIN_BOUND;
    if (finite && (is.ulps != OF_RESULT || !any_operand_is(FP_ZERO, s, x)))
        return WITHIN_BOUND;
    return !is_complex || !is.by_class ? NEAREST : has_nan ? ANY_NON_FINITE : SAME_CLASS;
}

static void expect_part(const subject *s, long double value, bool exact, expected_part *part) {
    if (isfinite(s->overflowed) || isnan(s->overflowed))
        value = fabsl(value) > s->out->max_finite ? copysignl(s->overflowed, value) : value;
    part->value = value;
    part->ulp = ulp_at(s->out, exact ? value : value * (1 - 0x1p-50L));
    part->strictness = s->built_in ? STRICT : LOOSE;
}

void expect(const subject *s, const operands *x, elt_wide value, bool exact, expectation *e) {
    if (!elt_is_float(s->out)) {
        *e = (expectation){{{value.re, 1, LOOSE}}, NEAREST};
        return;
    }
    expect_part(s, value.re, exact, &e->parts[RE]);
    if (s->out->kind == ELT_KIND_COMPLEX)
        expect_part(s, value.im, exact, &e->parts[IM]);
    else
        e->parts[IM] = (expected_part){0, 0, STRICT};
    e->demand = WITHIN_BOUND;
    if (s->built_in)
        e->demand = demand_of(s, x);

    const bool is_complex = s->in->kind == ELT_KIND_COMPLEX;
    const bool by_magnitude = is_complex && s->def->traits & ELT_TRAIT_ERROR_BY_MAGNITUDE;
    if (is_complex && e->demand == NEAREST)
        free_unspecified_signs(conventions_of(s).signs, x->in[0], e->parts);
    else if (by_magnitude)
        measure_by_magnitude(s, x, e);
    else if (conventions_of(s).ulps != OF_RESULT)
        measure_by_input(s, x, &e->parts[RE]);
    if (conventions_of(s).unsigned_zeros || (by_magnitude && is_zero(x->in[0])))
        free_sign_if(e->parts[RE].strictness == STRICT, &e->parts[RE]);
    if (conventions_of(s).unsigned_zeros)
        free_sign_if(e->parts[IM].strictness == STRICT, &e->parts[IM]);
}

static bool has_wrong_sign(const expected_part *part, long double result) {
    if (!signbit(result) == !signbit(part->value) || part->strictness == LOOSE)
        return false;
    return part->strictness == STRICT || (result != 0 && !isinf(part->value));
}

static double distance(const subject *s, const expected_part *part, long double result) {
    const double just_over_half = 0.5 + 0x1p-40;
    if (elt_is_float(s->out) && fabsl(result) > s->out->max_finite) {
        /* An infinity stands for the power of two past the largest number, and for all beyond. */
        const long double past = s->out->max_finite + ulp_at(s->out, s->out->max_finite);
        result = copysignl(fminl(fabsl(result), past), result);
        if (fabsl(result) == past && part->value / result >= 1)
            return 0;
    }
    const long double ulps = fabsl(result - part->value) / part->ulp;
    if (ulps < 0.5 || (ulps == 0.5 && fmodl(result / part->ulp, 2) == 0))
        return (double)ulps;
    return fmax((double)ulps, just_over_half);
}

static double part_error(const subject *s, const expected_part *part, long double result) {
    if (isnan(part->value) || isnan(result))
        return isnan(part->value) && isnan(result) ? 0 : INFINITY;
    if (has_wrong_sign(part, result))
        return INFINITY;
    if (part->strictness != LOOSE && (part->value == 0 || isinf(part->value)))
        return fabsl(result) == fabsl(part->value) ? 0 : INFINITY;
    return distance(s, part, result);
}

double error_in_ulps(const subject *s, const expectation *e, elt_wide result) {
    if (e->demand == ANY_NON_FINITE)
        return is_finite(result) ? INFINITY : 0;
    if (e->demand == SAME_CLASS)
        return class_of(result) == class_of((elt_wide){e->parts[RE].value, e->parts[IM].value})
                   ? 0
                   : INFINITY;
    double error = part_error(s, &e->parts[RE], result.re);
    if (s->out->kind == ELT_KIND_COMPLEX)
        error = fmax(error, part_error(s, &e->parts[IM], result.im));
    return e->demand == NEAREST && error > 0.5 ? INFINITY : error;
}
