/* The kernels of c64 and c128 for the inverse functions. */
#pragma once

#include "math/complex/asin.h"
#include "math/complex/atan.h"
#include "math/complex/rsqrt.h"

/* clang-format off */
#define KERNELS(X) \
    X(ACOS,  poly,     unary,   cacos_poly,      cacos_rare,  4, PORTABLE) \
    X(ASIN,  poly,     unary,   casin_poly,      casin_rare,  4, PORTABLE) \
    X(ATAN,  poly,     unary,   catan_poly,      catan_rare,  3, PORTABLE) \
    X(RSQRT, sqrt,     unary,   crsqrt_sqrt,     crsqrt_rare, 1, PORTABLE) \
    IF_EXTENDED(X(ACOS, estimate, unary, cacos_estimate, cacos_rare, 4, 0)) \
    IF_EXTENDED(X(ASIN, estimate, unary, casin_estimate, casin_rare, 4, 0)) \
    IF_EXTENDED(X(RSQRT, estimate, unary, crsqrt_estimate, crsqrt_rare, 4, 0))
/* clang-format on */
