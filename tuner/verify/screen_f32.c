typedef double wide;

#include "variants/scalar/real_ops.h"

#include "tuner/verify/screen_ops.h"

static wide_complex plugin_reference(const subject *s, float x) {
    const elt_wide value = s->def->reference(&(elt_wide){x, 0}, 0, s->params);
    return complex_of((double)value.re, (double)value.im);
}

void screen_f32(const subject *s, size_t n, const float *x, double *values) {
    const bool is_complex = s->out->kind == ELT_KIND_COMPLEX;
    for (size_t i = 0; i < n; i++) {
        const wide_complex value = s->built_in ? estimate(s, x[i], 0) : plugin_reference(s, x[i]);
        *values++ = creal(value);
        if (is_complex)
            *values++ = cimag(value);
    }
}
