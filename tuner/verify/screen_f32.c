typedef double wide;

#include "variants/scalar/real_ops.h"

#include "tuner/verify/angles.h"
#include "tuner/verify/screen_ops.h"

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
    if (s->built_in)
        return is_huge_angle(s->op, x) ? of_huge_angle(s->op, x) : estimate(s, x, 0);
    const elt_wide value = s->def->reference(&(elt_wide){x, 0}, 0, s->params);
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
