typedef double wide;
#define NUMBER_OPS "variants/scalar/real_ops.h"

#include "verify/angles.h"
#include "verify/oracle.h"
#include "verify/screen_ops.h"

/* Two fifths of all floats are such angles, and libm is ten times as slow on them. */
static bool is_huge_angle(elt_op op, float x) {
    return (op == ELT_OP_SIN || op == ELT_OP_COS || op == ELT_OP_TAN) && isfinite(x) &&
           fabs(x) > 0x1p24;
}

static double of_huge_angle(elt_op op, float x) {
    double rest;
    const int quadrant = reduce_angle(x, &rest);
    const double sine = sin(rest), cosine = cos(rest), sines[] = {sine, cosine, -sine, -cosine};
    const double sin_x = sines[quadrant], cos_x = sines[(quadrant + 1) % 4];
    return op == ELT_OP_SIN ? sin_x : op == ELT_OP_COS ? cos_x : sin_x / cos_x;
}

static wide_complex value_at(const subject *s, float x) {
    const elt_op op = s->op != ELT_OP_SINCOS ? s->op : s->output ? ELT_OP_COS : ELT_OP_SIN;
    if (s->built_in)
        return is_huge_angle(op, x) ? of_huge_angle(op, x)
                                    : estimate(s, (number[ELT_MAX_INPUTS]){x});
    const elt_wide value = oracle_value(s, &(operands){{{x, 0}}});
    return complex_of((double)value.re, (double)value.im);
}

void screen_f32(const subject *s, size_t n, const float *x, double *values) {
    const bool is_complex = s->out->kind == ELT_KIND_COMPLEX;
    for (size_t i = 0; i < n; i++) {
        const wide_complex value = value_at(s, x[i]);
        *values++ = creal(value);
        if (is_complex)
            *values++ = cimag(value);
    }
}
