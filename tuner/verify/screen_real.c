typedef long double wide;

#include "variants/scalar/real_ops.h"

#include "tuner/verify/screen_ops.h"

elt_wide screen_real(const subject *s, const operands *x) {
    const wide_complex value = estimate(s, x->in[0].re, x->in[1].re);
    return (elt_wide){creal(value), cimag(value)};
}
