/* The transcendental ops, as rows for either 16-bit codec. */
#pragma once

#include "math/narrow/erfc.h"
#include "math/narrow/exp.h"
#include "math/narrow/inverse_trig.h"
#include "math/narrow/rsqrt.h"
#include "math/narrow/tanh.h"
#include "math/narrow/trig.h"

/* A step is two vectors of lanes. */
#define STEPS BY_REGISTERS(4, 2)

/* clang-format off */
#define KERNELS(X) \
    X(ACOS,         poly,   unary,  acos_poly,         NULL,              STEPS, PORTABLE) \
    X(ASIN,         poly,   unary,  asin_poly,         NULL,              STEPS, PORTABLE) \
    X(ATAN,         poly,   unary,  atan_poly,         NULL,              STEPS, PORTABLE) \
    X(COS,          poly,   unary,  cos_poly,          cos_rare,          STEPS, PORTABLE) \
    X(COS_BACKWARD, poly,   binary, cos_backward_poly, cos_backward_rare, STEPS, PORTABLE) \
    X(COSH,         poly,   unary,  cosh_poly,         NULL,              STEPS, PORTABLE) \
    X(ERFC,         poly,   unary,  erfc_poly,         NULL,              STEPS, PORTABLE) \
    X(EXP2,         poly,   unary,  exp2_poly,         NULL,              STEPS, PORTABLE) \
    X(EXPM1,        poly,   unary,  expm1_poly,        NULL,              STEPS, PORTABLE) \
    X(RSQRT,        poly,   unary,  rsqrt_poly,        rsqrt_rare,        STEPS, PORTABLE) \
    X(SIN,          poly,   unary,  sin_poly,          sin_rare,          STEPS, PORTABLE) \
    X(SINC,         poly,   unary,  sinc_poly,         NULL,              STEPS, PORTABLE) \
    X(SINH,         poly,   unary,  sinh_poly,         NULL,              STEPS, PORTABLE) \
    X(TAN,          ratio,  unary,  tan_ratio,         tan_rare,          STEPS, PORTABLE) \
    X(TANH,         ratio,  unary,  tanh_ratio,        NULL,              STEPS, PORTABLE) \
    IF_EXTENDED(X(EXP2,  scale,  unary, exp2_scale,    NULL,              STEPS, 0)) \
    IF_EXTENDED(X(RSQRT, newton, unary, rsqrt_newton,  NULL,              STEPS, 0))

#define TABULATED(X) \
    X(ACOS,  poly) \
    X(ASIN,  poly) \
    X(ATAN,  poly) \
    X(COS,   poly) \
    X(COSH,  poly) \
    X(ERFC,  poly) \
    X(EXP2,  poly) \
    X(EXPM1, poly) \
    X(RSQRT, poly) \
    X(SIN,   poly) \
    X(SINC,  poly) \
    X(SINH,  poly) \
    X(TAN,   ratio) \
    X(TANH,  ratio)
/* clang-format on */
