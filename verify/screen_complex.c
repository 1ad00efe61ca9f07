typedef long double wide;
#define WIDE_MAX_EXP LDBL_MAX_EXP
#define NUMBER_OPS "variants/scalar/complex_ops.h"

#include "verify/screen_ops.h"

elt_wide screen_complex(const subject *s, const operands *x) {
    number z[ELT_MAX_INPUTS];
    for (int k = 0; k < ELT_MAX_INPUTS; k++)
        z[k] = complex_of(x->in[k].re, x->in[k].im);
    const wide_complex value = estimate(s, z);
    return (elt_wide){creal(value), cimag(value)};
}
