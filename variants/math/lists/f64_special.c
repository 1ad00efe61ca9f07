#define LANE_BITS 64
#include "math/codec/native.h"
#include "math/common/rsqrt.h"
#include "math/f64/erfc_ratio.h"

/* clang-format off */
#define KERNELS(X) \
    X(ERFC, ratio, unary, erfc_ratio, NULL, BY_REGISTERS(4, 2), PORTABLE) \
    X(RSQRT, newton, unary, rsqrt_newton, rsqrt_rare, 4, PORTABLE) \
    IF_EXTENDED(X(ERFC, pieces, unary, erfc_pieces, NULL, 4, 0)) \
    IF_EXTENDED(X(RSQRT, estimate, unary, rsqrt_estimate, rsqrt_rare, 4, 0))
/* clang-format on */
#include "math/emit.h"
