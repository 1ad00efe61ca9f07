/* The circular and hyperbolic kernels of c64 and c128. */
#pragma once

#include "math/complex/sinh.h"
#include "math/complex/tanh.h"

/* clang-format off */
#define KERNELS(X) \
    X(COS,  poly, unary, ccos_poly,  ccos_rare,  BY_REGISTERS(3, 2), PORTABLE) \
    X(COSH, poly, unary, ccosh_poly, ccosh_rare, BY_REGISTERS(3, 2), PORTABLE) \
    X(SIN,  poly, unary, csin_poly,  csin_rare,  BY_REGISTERS(3, 2), PORTABLE) \
    X(SINH, poly, unary, csinh_poly, csinh_rare, BY_REGISTERS(3, 2), PORTABLE) \
    X(TAN,  poly, unary, ctan_poly,  ctan_rare,  3,                  PORTABLE) \
    X(TANH, poly, unary, ctanh_poly, ctanh_rare, 3,                  PORTABLE)
/* clang-format on */
