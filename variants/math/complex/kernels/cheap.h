/* The kernels of c64 and c128 that work in lanes as wide as a part. */
#pragma once

#include "math/complex/abs.h"
#include "math/complex/angle.h"
#include "math/complex/exact.h"
#include "math/complex/tanh_backward.h"

/* clang-format off */
#define KERNELS(X) \
    X(ABS,           sqrt,  to_real,  cabs_sqrt,          cabs_rare,           2, PORTABLE) \
    X(ANGLE,         poly,  to_real,  cangle_poly,        cangle_rare,         2, PORTABLE) \
    X(CONJ,          exact, zipped,   conjugate_parts,    NULL,                2, PORTABLE) \
    X(FILL,          exact, no_input, constant,           NULL,                2, PORTABLE) \
    X(IMAG,          exact, to_real,  imaginary_part,     NULL,                4, PORTABLE) \
    X(IMAG_BACKWARD, exact, unary,    times_i,            NULL,                2, PORTABLE) \
    X(NAN_TO_NUM,    exact, zipped,   finite_parts,       NULL,                1, PORTABLE) \
    X(REAL,          exact, to_real,  real_part,          NULL,                4, PORTABLE) \
    X(REAL_BACKWARD, exact, zipped,   same_parts,         NULL,                2, PORTABLE) \
    X(TANH_BACKWARD, fma,   binary,   ctanh_backward_fma, ctanh_backward_rare, 2, PORTABLE) \
    IF_EXTENDED(X(ABS, estimate, to_real, cabs_estimate, cabs_rare, 4, 0))
/* clang-format on */
