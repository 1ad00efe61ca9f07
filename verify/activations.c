#include "verify/activations.h"

#include <stdbool.h>

#define N MPFR_RNDN

static bool is_below_zero(mpfr_srcptr x) { return !mpfr_nan_p(x) && mpfr_sgn(x) < 0; }

int real_leaky_relu(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr slope, mpfr_rnd_t rounding) {
    if (!is_below_zero(x))
        return mpfr_set(result, x, rounding);
    return mpfr_zero_p(slope) ? mpfr_neg(result, slope, rounding)
                              : mpfr_mul(result, x, slope, rounding);
}

int real_elu(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr alpha, mpfr_rnd_t rounding) {
    if (!is_below_zero(x))
        return mpfr_set(result, x, rounding);
    mpfr_expm1(result, x, rounding);
    return mpfr_mul(result, result, alpha, rounding);
}

int real_sigmoid(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    limit_growth(result, x);
    mpfr_neg(result, result, N);
    mpfr_exp(result, result, N);
    mpfr_add_ui(result, result, 1, N);
    return mpfr_ui_div(result, 1, result, rounding);
}

int real_softplus(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    REAL_VARIABLE(zero);
    mpfr_set_zero(zero, 1);
    return real_logaddexp(result, x, zero, rounding);
}

/* ---- x times a gate that rises from 0 to 1 ---- */

static int gated(mpfr_ptr gate, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_zero_p(gate) ? mpfr_neg(gate, gate, N) : mpfr_mul(gate, gate, x, rounding);
}

static void normal_integral(mpfr_ptr result, mpfr_srcptr x) {
    mpfr_sqrt_ui(result, 2, N);
    mpfr_div(result, x, result, N);
    mpfr_neg(result, result, N);
    mpfr_erfc(result, result, MPFR_RNDZ);
    mpfr_div_2ui(result, result, 1, MPFR_RNDZ);
}

static void over_root_of_two_pi(mpfr_ptr x) {
    REAL_VARIABLE(root);
    mpfr_const_pi(root, N);
    mpfr_mul_2ui(root, root, 1, N);
    mpfr_sqrt(root, root, N);
    mpfr_div(x, x, root, N);
}

/* 2 sqrt(2/pi) (x + 0.044715 weight x^3). A weight of 1 gives the u of gelu_tanh's gate,
 * sigmoid(u), and a weight of 3 gives x u'. */
static void gelu_cubic(mpfr_ptr result, mpfr_srcptr x, unsigned long weight) {
    mpfr_pow_ui(result, x, 3, N);
    mpfr_mul_ui(result, result, 44715 * weight, N);
    mpfr_div_ui(result, result, 1000000, N);
    mpfr_add(result, result, x, N);
    mpfr_mul_2ui(result, result, 2, N);
    over_root_of_two_pi(result);
}

int real_silu(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    real_sigmoid(result, x, N);
    return gated(result, x, rounding);
}

int real_gelu(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    normal_integral(result, x);
    return gated(result, x, rounding);
}

int real_gelu_tanh(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    gelu_cubic(result, x, 1);
    real_sigmoid(result, result, N);
    return gated(result, x, rounding);
}

/* ---- Derivatives. At a kink they are those from the left. ---- */

int leaky_relu_slope(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr slope, mpfr_rnd_t rounding) {
    if (mpfr_nan_p(x))
        return mpfr_set(result, x, rounding);
    return mpfr_sgn(x) > 0 ? mpfr_set_ui(result, 1, rounding) : mpfr_set(result, slope, rounding);
}

int relu_slope(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    mpfr_set_zero(result, 1);
    return leaky_relu_slope(result, x, result, rounding);
}

int elu_slope(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr alpha, mpfr_rnd_t rounding) {
    limit_growth(result, x);
    mpfr_exp(result, result, N);
    mpfr_mul(result, result, alpha, N);
    return leaky_relu_slope(result, x, result, rounding);
}

int sigmoid_slope_by_value(mpfr_ptr result, mpfr_srcptr y, mpfr_rnd_t rounding) {
    mpfr_ui_sub(result, 1, y, N);
    return mpfr_mul(result, result, y, rounding);
}

/* Of x sigmoid(u), where `stretch` is x u'. An infinite x takes the limit. */
static int slope_of_gated(mpfr_ptr result, mpfr_srcptr u, mpfr_srcptr stretch,
                          mpfr_rnd_t rounding) {
    REAL_VARIABLE(gate);
    real_sigmoid(gate, u, N);
    if (mpfr_cmpabs_ui(u, 2000) > 0)
        return mpfr_set(result, gate, rounding);
    mpfr_neg(result, u, N);
    real_sigmoid(result, result, N);
    mpfr_mul(result, result, stretch, N);
    return mpfr_fma(result, result, gate, gate, rounding);
}

int silu_slope(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return slope_of_gated(result, x, x, rounding);
}

int gelu_tanh_slope(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    REAL_VARIABLE(u);
    REAL_VARIABLE(stretch);
    gelu_cubic(u, x, 1);
    gelu_cubic(stretch, x, 3);
    return slope_of_gated(result, u, stretch, rounding);
}

int gelu_slope(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    normal_integral(result, x);
    if (mpfr_inf_p(x))
        return 0;
    REAL_VARIABLE(density);
    mpfr_sqr(density, x, N);
    mpfr_div_si(density, density, -2, N);
    mpfr_exp(density, density, N);
    over_root_of_two_pi(density);
    return mpfr_fma(result, x, density, result, rounding);
}
