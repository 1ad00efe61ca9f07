typedef long double wide;
#define WIDE_MAX_EXP LDBL_MAX_EXP

#include "variants/scalar/complex_ops.h"

#include "tuner/verify/screen_ops.h"

elt_wide screen_complex(const subject *s, const operands *x) {
    const wide_complex value =
        estimate(s, complex_of(x->in[0].re, x->in[0].im), complex_of(x->in[1].re, x->in[1].im));
    return (elt_wide){creal(value), cimag(value)};
}
