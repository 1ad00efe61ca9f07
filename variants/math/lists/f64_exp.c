/* The exponential family on f64. */
#define LANE_BITS 64
#include "math/codec/native.h"
#include "math/common/tanh.h"
#include "math/lists/exp.h"

/* clang-format off */
#define KERNELS(X) \
    EXP_KERNELS(X) \
    X(TANH, ratio, unary, tanh_ratio, NULL, BY_REGISTERS(4, 3), PORTABLE) \
    X(TANH, fast, unary, tanh_fast, NULL, BY_REGISTERS(4, 3), FAST)
/* clang-format on */

#include "math/emit.h"
