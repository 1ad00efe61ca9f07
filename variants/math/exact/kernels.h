/* The cheap ops that depend on a float's value, as rows for any real codec. */
#pragma once

#include "math/exact/part_backward.h"
#include "math/exact/tanh_backward.h"

/* clang-format off */
#if CODEC_VECTORS == 1
#include "math/exact/angle.h"
#include "math/exact/nan_to_num.h"
#define CHOOSING_KERNELS(X) \
    X(ANGLE,         blend, unary,     angle_blend,       NULL,               4, PORTABLE) \
    X(NAN_TO_NUM,    blend, replacing, nan_to_num_blend,  NULL,               2, PORTABLE)
#else
#include "math/exact/halves.h"
#define CHOOSING_KERNELS(X) \
    X(ANGLE,         bits,  halves,    angle_bits,        NULL,               4, PORTABLE) \
    X(NAN_TO_NUM,    bits,  halves,    nan_to_num_bits,   NULL,               2, PORTABLE)
#endif

#define KERNELS(X) \
    CHOOSING_KERNELS(X) \
    X(REAL_BACKWARD, zip,   lifting,   real_backward,     NULL,               2, PORTABLE) \
    X(IMAG_BACKWARD, zip,   lifting,   imag_backward,     NULL,               2, PORTABLE) \
    X(TANH_BACKWARD, fma,   binary,    tanh_backward_fma, tanh_backward_rare, 4, PORTABLE)
/* clang-format on */
