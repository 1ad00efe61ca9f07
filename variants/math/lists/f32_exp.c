/* The exponential family on f32. */
#define LANE_BITS 32
#include "math/codec/native.h"
#include "math/f32/tanh.h"
#include "math/lists/exp.h"

/* clang-format off */
#define KERNELS(X) \
    EXP_KERNELS(X) \
    X(TANH, ratio, unary, tanh_ratio, NULL, BY_REGISTERS(4, 3), PORTABLE) \
    IF_EXTENDED(X(TANH, table, unary, tanh_table, NULL, 4, 0)) \
    UNLESS_EXTENDED(X(TANH, fast, unary, tanh_fast, NULL, 3, FAST))
/* clang-format on */

#include "math/emit.h"
