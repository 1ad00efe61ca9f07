/* The rows of sin, cos, tan, sinc and cos_backward. */
#pragma once

#include "math/common/cos.h"
#include "math/common/cos_backward.h"
#include "math/common/sin.h"
#include "math/common/sinc.h"
#include "math/common/tan.h"

/* clang-format off */
#define KERNELS(X) \
    X(COS, poly, unary, cos_poly, cos_rare, BY_REGISTERS(4, 3), PORTABLE) \
    X(COS_BACKWARD, poly, binary, cos_backward_poly, cos_backward_rare, BY_REGISTERS(4, 3), PORTABLE) \
    X(SIN, poly, unary, sin_poly, sin_rare, BY_REGISTERS(4, 3), PORTABLE) \
    X(SINC, poly, unary, sinc_poly, NULL, 4, PORTABLE) \
    X(TAN, poly, unary, tan_poly, tan_rare, 4, PORTABLE) \
    IF_EXTENDED(BY_WIDTH(, X(TAN, table, unary, tan_table, tan_rare, 4, 0))) \
    X(COS, fast, unary, cos_fast, cos_rare, BY_REGISTERS(6, 4), FAST) \
    X(COS_BACKWARD, fast, binary, cos_backward_fast, cos_backward_rare, BY_REGISTERS(6, 4), FAST) \
    X(SIN, fast, unary, sin_fast, sin_rare, BY_REGISTERS(6, 4), FAST) \
    X(TAN, fast, unary, tan_fast, tan_rare, 4, FAST)
/* clang-format on */
