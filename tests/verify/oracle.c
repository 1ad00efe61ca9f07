/* The oracle's own formulas against MPC's, and the measure of errors. */
#include <math.h>

#include "support/random.h"
#include "tests/runtime/support.h"
#include "verify/angles.h"
#include "verify/expectation.h"
#include "verify/formulas.h"

static void assert_close(mpfr_srcptr got, mpfr_srcptr exact) {
    REAL_VARIABLE(error);
    mpfr_reldiff(error, exact, got, MPFR_RNDN);
    assert_true(fabs(mpfr_get_d(error, MPFR_RNDN)) < 0x1p-100);
}

static double any_part(random_source *source) {
    const double x = exp2(random_between(source, -40, 6));
    return (random_below(source, 4) ? x : 1 + x) * (random_below(source, 2) ? 1 : -1);
}

static void formulas_by_parts_agree_with_mpc(void **state) {
    (void)state;
    static complex_formula *const pairs[][2] = {
        {acos_by_parts, mpc_acos}, {asin_by_parts, mpc_asin}, {atan_by_parts, mpc_atan},
        {cos_by_parts, mpc_cos},   {cosh_by_parts, mpc_cosh}, {sin_by_parts, mpc_sin},
        {sinh_by_parts, mpc_sinh}, {tan_by_parts, mpc_tan},   {tanh_by_parts, mpc_tanh}};
    COMPLEX_VARIABLE(z);
    COMPLEX_VARIABLE(got);
    COMPLEX_VARIABLE(exact);
    random_source source = {0};
    for (int i = 0; i < 200; i++) {
        const double x = any_part(&source), y = any_part(&source);
        mpc_set_d_d(z, x, y, MPC_RNDNN);
        for (size_t f = 0; f < COUNT_OF(pairs); f++) {
            pairs[f][0](got, z, MPC_RNDZZ);
            pairs[f][1](exact, z, MPC_RNDZZ);
            assert_close(mpc_realref(got), mpc_realref(exact));
            assert_close(mpc_imagref(got), mpc_imagref(exact));
        }
    }
}

/* The values are mpmath's, at 1500 bits. */
static void complex_exp2_keeps_the_digits_of_huge_angles(void **state) {
    (void)state;
    static const double cases[][3] = {{0x1p100, -0x1.1c47eba07605p-1, 0x1.a9d3a03e0254fp-1},
                                      {-DBL_MAX, 0x1.cedaf85d0796ep-1, 0x1.b5c31ba408c7p-2}};
    COMPLEX_VARIABLE(z);
    COMPLEX_VARIABLE(got);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mpc_set_d_d(z, 0, cases[i][0], MPC_RNDNN);
        complex_exp2(got, z, MPC_RNDZZ);
        assert_true(mpfr_get_d(mpc_realref(got), MPFR_RNDN) == cases[i][1]);
        assert_true(mpfr_get_d(mpc_imagref(got), MPFR_RNDN) == cases[i][2]);
    }
}

/* This double lies within 2^-60 of a multiple of pi/2. */
static void the_worst_angle_of_doubles_is_found(void **state) {
    (void)state;
    const double x = worst_angle(DBL_MANT_DIG, 797);
    assert_true(x == ldexp(6381956970095103, 797) && fabs(cos(x)) < 0x1p-60);
}

static double f32_error(long double exact, float result) {
    elt_params_copy scratch;
    const subject s = subject_of(ELT_OP_SINH, ELT_F32, 0, &scratch);
    expectation e;
    expect(&s, &(operands){{{1, 0}}}, (elt_wide){exact, 0}, true, &e);
    return error_in_ulps(&s, &e, (elt_wide){result, 0});
}

static void errors_count_in_ulps_of_the_exact_value(void **state) {
    (void)state;
    assert_true(f32_error(1 + 0x1p-25L, 1) == 0.25);
    assert_true(f32_error(1 - 0x1p-26L, 1) == 0.25);
    assert_true(f32_error(1 - 0x1p-60L, 1) == 0x1p-36);
    assert_true(f32_error(0x1.8p-150L, 0) == 0.75);
    assert_true(f32_error(FLT_MAX, INFINITY) == 1);
    assert_true(f32_error(0x1p200L, INFINITY) == 0);
    assert_true(f32_error(0x1p200L, FLT_MAX) > 1e6);
}

static void a_tie_must_go_to_even(void **state) {
    (void)state;
    assert_true(f32_error(1 + 0x1p-24L, 1) == 0.5);
    assert_true(f32_error(1 + 0x1p-24L, 1 + FLT_EPSILON) > 0.5);
}

static void wrong_signs_and_special_values_are_infinitely_wrong(void **state) {
    (void)state;
    assert_true(isinf(f32_error(0x1p-200L, -0.0f)));
    assert_true(isinf(f32_error(0, FLT_TRUE_MIN)));
    assert_true(isinf(f32_error(INFINITY, FLT_MAX)));
    assert_true(isinf(f32_error(1, NAN)));
    assert_true(isinf(f32_error(NAN, INFINITY)));
}

static int start(void **state) { return (void)state, elt_init() != ELT_OK; }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_by_parts_agree_with_mpc),
        cmocka_unit_test(complex_exp2_keeps_the_digits_of_huge_angles),
        cmocka_unit_test(the_worst_angle_of_doubles_is_found),
        cmocka_unit_test(errors_count_in_ulps_of_the_exact_value),
        cmocka_unit_test(a_tie_must_go_to_even),
        cmocka_unit_test(wrong_signs_and_special_values_are_infinitely_wrong),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
