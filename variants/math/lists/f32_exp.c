/* The exponential family on f32. */
#define LANE_BITS 32
#include "math/codec/native.h"
#include "math/common/cosh.h"
#include "math/common/exp2.h"
#include "math/common/expm1.h"
#include "math/common/sinh.h"
#include "math/common/tanh.h"

/* clang-format off */
#define KERNELS(X) \
    X(COSH, poly, unary, cosh_poly, cosh_rare, BY_REGISTERS(4, 2), PORTABLE) \
    IF_EXTENDED(X(COSH, table, unary, cosh_table, NULL, 4, 0)) \
    X(EXP2, poly, unary, exp2_poly, exp2_rare, 4, PORTABLE) \
    IF_EXTENDED(X(EXP2, table, unary, exp2_table, NULL, 4, 0)) \
    X(EXPM1, poly, unary, expm1_poly, expm1_rare, BY_REGISTERS(4, 2), PORTABLE) \
    X(SINH, poly, unary, sinh_poly, sinh_rare, BY_REGISTERS(4, 2), PORTABLE) \
    X(TANH, divide, unary, tanh_divide, NULL, BY_REGISTERS(4, 2), PORTABLE) \
    IF_EXTENDED(X(TANH, estimate, unary, tanh_estimate, NULL, 4, 0))
/* clang-format on */

#include "math/emit.h"
