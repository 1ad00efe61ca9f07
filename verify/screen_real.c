typedef long double wide;
#define NUMBER_OPS "variants/scalar/real_ops.h"

#include "verify/screen_ops.h"

elt_wide screen_real(const subject *s, const operands *x) {
    const wide_complex value = estimate(s, (number[]){x->in[0].re, x->in[1].re, x->in[2].re});
    return (elt_wide){creal(value), cimag(value)};
}
