#include "verify/row_oracle.h"

#include <math.h>

#include <mpfr.h>

/* Exact for products, and for the mean of numbers that lie close together. */
#define NUMBER(name, value)    \
    MPFR_DECL_INIT(name, 192); \
    mpfr_set_ld(name, value, MPFR_RNDN)

static long double rounded(mpfr_srcptr x) { return mpfr_get_ld(x, MPFR_RNDN); }

typedef struct {
    mpfr_ptr sum;
    long double magnitude;
} total;

static void add_product(total *t, long double a, long double b) {
    NUMBER(x, a);
    NUMBER(y, b);
    mpfr_fma(t->sum, x, y, t->sum, MPFR_RNDN);
    t->magnitude += fabsl(a * b);
}

static row_result sum_of(size_t n, const elt_wide *a, const elt_wide *b, bool is_complex,
                         size_t divisor) {
    NUMBER(real_sum, 0);
    NUMBER(imaginary_sum, 0);
    total re = {real_sum, 0}, im = {imaginary_sum, 0};
    for (size_t i = 0; i < n; i++) {
        add_product(&re, a[i].re, b ? b[i].re : 1);
        if (is_complex)
            add_product(&im, a[i].im, b ? b[i].re : 1);
        if (is_complex && b) {
            add_product(&re, -a[i].im, b[i].im);
            add_product(&im, a[i].re, b[i].im);
        }
    }
    mpfr_div_ui(re.sum, re.sum, divisor, MPFR_RNDN);
    mpfr_div_ui(im.sum, im.sum, divisor, MPFR_RNDN);
    return (row_result){{rounded(re.sum), rounded(im.sum)},
                        {re.magnitude / divisor, im.magnitude / divisor}};
}

static long double extreme_of(size_t n, const elt_wide *x, int sign) {
    long double found = x[0].re;
    for (size_t i = 1; i < n; i++)
        found = isnan(x[i].re) || sign * x[i].re > sign * found ? x[i].re : found;
    return found;
}

static row_result measured_by(long double value, long double other) {
    return (row_result){{value, 0}, {fmaxl(fabsl(value), fabsl(other)), 0}};
}

static void exponentials(elt_op op, size_t n, const elt_wide *x, row_result results[]) {
    const long double most = extreme_of(n, x, 1);
    NUMBER(maximum, most);
    NUMBER(logarithm, 0);
    for (size_t i = 0; i < n; i++) {
        NUMBER(term, x[i].re);
        mpfr_sub(term, term, maximum, MPFR_RNDN);
        mpfr_exp(term, term, MPFR_RNDN);
        mpfr_add(logarithm, logarithm, term, MPFR_RNDN);
    }
    mpfr_log(logarithm, logarithm, MPFR_RNDN);
    if (op == ELT_OP_LOG_SOFTMAX && isinf(most)) /* which is then the logsumexp */
        mpfr_set_zero(logarithm, 1);
    if (op == ELT_OP_LOGSUMEXP) {
        mpfr_add(logarithm, logarithm, maximum, MPFR_RNDN);
        results[0] = measured_by(isinf(most) ? most : rounded(logarithm), fmaxl(fabsl(most), 1));
        return;
    }
    for (size_t i = 0; i < n; i++) {
        NUMBER(share, x[i].re);
        mpfr_sub(share, share, maximum, MPFR_RNDN);
        mpfr_sub(share, share, logarithm, MPFR_RNDN);
        if (op == ELT_OP_SOFTMAX)
            mpfr_exp(share, share, MPFR_RNDN);
        results[i] = measured_by(rounded(share), op == ELT_OP_SOFTMAX ? 0 : 1);
    }
}

/* The terms of a row are its standardised elements times their weights, the biases, and their sums.
 */
static void normalised(const subject *s, size_t n, const elt_wide *const in[],
                       row_result results[]) {
    NUMBER(mean, 0);
    NUMBER(spread, 0);
    for (size_t i = 0; i < n && s->op == ELT_OP_LAYER_NORM; i++)
        add_product(&(total){mean, 0}, in[0][i].re, 1);
    mpfr_div_ui(mean, mean, n, MPFR_RNDN);
    for (size_t i = 0; i < n; i++) {
        NUMBER(d, in[0][i].re);
        mpfr_sub(d, d, mean, MPFR_RNDN);
        mpfr_fma(spread, d, d, spread, MPFR_RNDN);
    }
    mpfr_div_ui(spread, spread, n, MPFR_RNDN);
    mpfr_add_d(spread, spread, ((const elt_params *)s->params)->values[0], MPFR_RNDN);
    mpfr_sqrt(spread, spread, MPFR_RNDN);

    long double largest = 0;
    for (size_t i = 0; i < n; i++) {
        const double bias = in[2] ? (double)in[2][i].re : 0;
        NUMBER(y, in[0][i].re);
        mpfr_sub(y, y, mean, MPFR_RNDN);
        mpfr_div(y, y, spread, MPFR_RNDN);
        mpfr_mul_d(y, y, in[1] ? (double)in[1][i].re : 1, MPFR_RNDN);
        largest = fmaxl(largest, fmaxl(fabsl(rounded(y)), fabs(bias)));
        mpfr_add_d(y, y, bias, MPFR_RNDN);
        results[i].value.re = rounded(y);
        largest = fmaxl(largest, fabsl(results[i].value.re));
    }
    for (size_t i = 0; i < n; i++)
        results[i] = (row_result){{results[i].value.re, 0}, {largest, 0}};
}

void row_oracle(const subject *s, size_t n, const elt_wide *const inputs[ELT_MAX_INPUTS],
                row_result results[]) {
    switch (s->op) {
    case ELT_OP_SUM:
    case ELT_OP_MEAN:
    case ELT_OP_DOT:
        results[0] = sum_of(n, inputs[0], inputs[1], s->in->kind == ELT_KIND_COMPLEX,
                            s->op == ELT_OP_MEAN ? n : 1);
        break;
    case ELT_OP_MAX:
    case ELT_OP_MIN:
        results[0] = measured_by(extreme_of(n, inputs[0], s->op == ELT_OP_MAX ? 1 : -1), 0);
        break;
    case ELT_OP_RMS_NORM:
    case ELT_OP_LAYER_NORM:
        normalised(s, n, inputs, results);
        break;
    default:
        exponentials(s->op, n, inputs[0], results);
    }
}
