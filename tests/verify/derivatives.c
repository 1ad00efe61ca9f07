/* The oracle's derivatives, which judge the backward ops, against difference quotients of its own
 * forward ops. In MPFR the step can be so small that the two agree far beyond a double. */
#include <math.h>

#include "support/random.h"
#include "tests/test.h"
#include "verify/activations.h"

enum { STEP_BITS = 90, AGREEING_BITS = 70, POINTS = 60 };

static int with_param(real_formula2 *f, mpfr_ptr result, mpfr_srcptr x, double param) {
    REAL_VARIABLE(y);
    mpfr_set_d(y, param, MPFR_RNDN);
    return f(result, x, y, MPFR_RNDN);
}

#define WITH_PARAM(name, f, param)                                     \
    static int name(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) { \
        return (void)mode, with_param(f, result, x, param);            \
    }
WITH_PARAM(relu, real_leaky_relu, 0)
WITH_PARAM(leaky, real_leaky_relu, 0.25)
WITH_PARAM(leaky_slope, leaky_relu_slope, 0.25)
WITH_PARAM(elu, real_elu, 1.5)
WITH_PARAM(slope_of_elu, elu_slope, 1.5)

/* These two take the forward op's result. */
static int sigmoid_slope(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    REAL_VARIABLE(y);
    real_sigmoid(y, x, mode);
    return sigmoid_slope_by_value(result, y, mode);
}

static int tanh_slope(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    mpfr_tanh(result, x, mode);
    return real_one_minus_square(result, result, mode);
}

/* The quotient is taken from the left, as the derivative at a kink is. */
static double disagreement(real_formula *forward, real_formula *slope, double at) {
    REAL_VARIABLE(x);
    REAL_VARIABLE(here);
    REAL_VARIABLE(quotient);
    mpfr_set_d(x, at, MPFR_RNDN);
    forward(here, x, MPFR_RNDN);
    mpfr_sub_d(x, x, ldexp(1, -STEP_BITS), MPFR_RNDN);
    forward(quotient, x, MPFR_RNDN);
    mpfr_sub(quotient, here, quotient, MPFR_RNDN);
    mpfr_mul_2ui(quotient, quotient, STEP_BITS, MPFR_RNDN);
    mpfr_set_d(x, at, MPFR_RNDN);
    slope(here, x, MPFR_RNDN);
    mpfr_sub(here, here, quotient, MPFR_RNDN);
    return fabs(mpfr_get_d(here, MPFR_RNDN));
}

static void each_derivative_is_the_limit_of_its_quotients(void **state) {
    (void)state;
    static real_formula *const pairs[][2] = {{real_sigmoid, sigmoid_slope},
                                             {real_softplus, real_sigmoid},
                                             {real_silu, silu_slope},
                                             {real_gelu, gelu_slope},
                                             {real_gelu_tanh, gelu_tanh_slope},
                                             {relu, relu_slope},
                                             {leaky, leaky_slope},
                                             {elu, slope_of_elu},
                                             {mpfr_tanh, tanh_slope},
                                             {mpfr_cos, real_minus_sin}};
    random_source random = {1};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        for (int point = 0; point < POINTS; point++) {
            const double x = point ? random_between(&random, -12, 12) : 0;
            if (!(disagreement(pairs[i][0], pairs[i][1], x) < ldexp(1, -AGREEING_BITS)))
                fail_msg("pair %zu disagrees at %a", i, x);
        }
    }
    assert_true(disagreement(real_gelu, gelu_tanh_slope, 1) > 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_derivative_is_the_limit_of_its_quotients)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
