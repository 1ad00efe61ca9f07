/* The kinds of fault that math libraries have shipped. Each test builds, from a format's limits,
 * the inputs that show one kind, and gives them to every op and variant, for the oracle to judge.
 * Faults of signs, NaN and exact results are in special_values.c, and those of neighbours, tails,
 * strides and integers in independence.c. */
#include <math.h>
#include <stdlib.h>

#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "tests/kernels/support.h"
#include "verify/angles.h"
#include "verify/oracle.h"

enum { POINTS = 48 };

/* A number of the fault's region, as `t` goes from 0 to 1. */
typedef long double region(const elt_dtype_def *format, double t);

static long double between(long double low, long double high, double t) {
    return low + (high - low) * t;
}

static long double by_exponent(long double low, long double high, double t) {
    return fminl(exp2l(between(log2l(low), log2l(high), t)), high);
}

static long double least(const elt_dtype_def *format) { return ulp_at(format, 0); }
static long double normal(const elt_dtype_def *format) { return ldexpl(1, format->min_exponent); }

/* x with each sign, and on complex dtypes in each part, beside a zero, a like and an unlike one. */
enum { FORMS = 12 };
static elt_wide form_of(long double x, int form) {
    const long double signed_x = form & 1 ? -x : x;
    const long double others[] = {form & 1 ? 0.0 : -0.0, 0.75 * x, 0.8125};
    return form & 2 ? (elt_wide){others[form / 4], signed_x}
                    : (elt_wide){signed_x, others[form / 4]};
}

static void check_region(const test_cell *cell, region *number_at) {
    const subject *s = &cell->subject;
    if (!elt_is_float(s->in) || s->def->inputs == 0)
        return;
    const int forms = s->in->kind == ELT_KIND_COMPLEX ? FORMS : 2;
    verdict *verdicts = allocate(cell->check.count, sizeof *verdicts);
    checker *c = checker_new(&cell->check, POINTS * FORMS, verdicts);
    for (int i = 0; i < POINTS * forms; i++) {
        const int point = i / forms;
        const elt_wide z = form_of(number_at(s->in, point / (POINTS - 1.0)), i % forms);
        const elt_wide gradient = {0.625, -0.375};
        /* The last operand is the one on trial, and for every other point the first is too. */
        for (int k = 0; k < operand_count(s); k++)
            write_elements(operand_dtype(s, k), 1,
                           k == operand_count(s) - 1 ||
                                   (k == 0 && point % 2 && !conventions_of(s).is_gradient)
                               ? &z
                               : &gradient,
                           operand_at(s, c->inputs, k, i));
    }
    checker_run(c, POINTS * forms, NULL);
    checker_judge(c, POINTS * forms);
    complain_of_verdicts(cell, verdicts);
    checker_free(c);
    free(verdicts);
}

/* Defines a test, whose body follows and is a `region`. */
#define FAULT(name)                                        \
    static region name##_region;                           \
    CELL_TEST(name) { check_region(cell, name##_region); } \
    static long double name##_region(const elt_dtype_def *format, double t)

/* e^x is infinite, but half of it, or its product with a sine, is not. */
FAULT(overflowing_before_the_result_does) {
    return logl(format->max_finite) + between(-0.3, 1.3, t);
}

FAULT(overflowing_before_a_power_of_two_does) {
    return log2l(format->max_finite) + between(-1, 1, t);
}

/* tanh as a quotient of exponentials is inf / inf, and their products with zero are NaN. */
FAULT(nan_from_an_infinite_step) { return logl(format->max_finite) * between(0.45, 4, t); }

FAULT(too_few_bits_of_pi_for_large_angles) { return by_exponent(0x1p7, format->max_finite, t); }

FAULT(cancelling_near_multiples_of_half_pi) {
    const int binade = (int)lround(t * ilogb(format->max_finite));
    return worst_angle(format->precision, binade + 1 - format->precision);
}

/* sinc must reduce first, and is then exactly zero at integers. */
FAULT(rounding_pi_x_before_reducing) {
    const int step = (int)lround(t * (POINTS - 1)), whole = 1 + step / 3 * (step / 3);
    return whole + (step % 3 - 1) * ulp_at(format, whole);
}

FAULT(overflowing_in_pi_x) { return format->max_finite * between(0.25, 1, t); }

FAULT(overflowing_in_squares) {
    return by_exponent(sqrtl(format->max_finite) / 2, format->max_finite, t);
}

FAULT(underflowing_in_squares) { return by_exponent(least(format), 2 * sqrtl(normal(format)), t); }

/* Far along a cut, the logarithm in the inverse functions' textbook formulas cancels. */
FAULT(cancelling_along_the_cuts) { return by_exponent(1.5, ldexpl(4, format->precision), t); }

FAULT(cancelling_at_the_branch_points) {
    const long double steps = roundl(between(-0.5L * POINTS, 0.5L * POINTS, t));
    return 1 + steps * ulp_at(format, 0.5);
}

FAULT(flushing_subnormal_inputs) { return by_exponent(least(format), normal(format), t); }

/* The x for which 2^-x, e^-x and erfc(x) are subnormal. */
static long double subnormal_logarithm(const elt_dtype_def *format, double t) {
    return -logl(by_exponent(least(format), normal(format), t));
}

FAULT(flushing_subnormal_powers_of_two) { return subnormal_logarithm(format, t) / M_LN2l; }
FAULT(flushing_subnormal_exponentials) { return subnormal_logarithm(format, t); }

FAULT(flushing_subnormal_tails) {
    const long double square = subnormal_logarithm(format, t);
    return sqrtl(square - logl(M_PIl * square) / 2);
}

/* The fault: a replacement passes through f32. These lie so near a tie that it would round again.
 */
CELL_TEST(rounding_replacements_twice) {
    subject s = cell->subject;
    if (s.op != ELT_OP_NAN_TO_NUM || !elt_is_float(s.in) || s.in->precision == DBL_MANT_DIG)
        return;
    const double step = (double)ulp_at(s.in, 1), past_tie = 1 + step / 2 + DBL_EPSILON;
    const elt_nan_to_num_params given = {sizeof given, past_tie, 2 * past_tie, -past_tie};
    elt_params_copy rounded;
    s.params = elt_kernel_params(s.op, s.dtype, &given, &rounded);
    FOR_EACH_TESTED(v, cell) {
        if (result_for(&s, v, (operands){{{NAN, 0}}}).re != 1 + step ||
            result_for(&s, v, (operands){{{INFINITY, 0}}}).re != 2 * (1 + step) ||
            result_for(&s, v, (operands){{{-INFINITY, 0}}}).re != -1 - step)
            complain(v, "a replacement was not rounded to nearest");
    }
}

/* The fault: rounding a NaN with a full payload carries into the sign, and leaves a zero. */
CELL_TEST(carrying_out_of_a_nan) {
    subject s = cell->subject;
    if (s.op != ELT_OP_NAN_TO_NUM || !elt_is_float(s.in))
        return;
    const double full = nan("0x7ffffffffffff");
    const elt_nan_to_num_params given = {sizeof given, full, -full, full};
    elt_params_copy rounded;
    s.params = elt_kernel_params(s.op, s.dtype, &given, &rounded);
    FOR_EACH_TESTED(v, cell) {
        if (!isnan(result_for(&s, v, (operands){{{NAN, 0}}}).re) ||
            !isnan(result_for(&s, v, (operands){{{INFINITY, 0}}}).re))
            complain(v, "a replacement that is NaN did not stay so");
    }
}

TEST_GROUP(faults, cmocka_unit_test(overflowing_before_the_result_does),
           cmocka_unit_test(overflowing_before_a_power_of_two_does),
           cmocka_unit_test(nan_from_an_infinite_step),
           cmocka_unit_test(too_few_bits_of_pi_for_large_angles),
           cmocka_unit_test(cancelling_near_multiples_of_half_pi),
           cmocka_unit_test(rounding_pi_x_before_reducing), cmocka_unit_test(overflowing_in_pi_x),
           cmocka_unit_test(overflowing_in_squares), cmocka_unit_test(underflowing_in_squares),
           cmocka_unit_test(cancelling_along_the_cuts),
           cmocka_unit_test(cancelling_at_the_branch_points),
           cmocka_unit_test(flushing_subnormal_inputs),
           cmocka_unit_test(flushing_subnormal_powers_of_two),
           cmocka_unit_test(flushing_subnormal_exponentials),
           cmocka_unit_test(flushing_subnormal_tails),
           cmocka_unit_test(rounding_replacements_twice), cmocka_unit_test(carrying_out_of_a_nan))
