#define LANE_BITS 32
#include "math/codec/native.h"
#include "math/common/acos.h"
#include "math/common/asin.h"
#include "math/common/atan.h"

/* clang-format off */
#define KERNELS(X) \
    X(ACOS, sqrt, unary, acos_sqrt, NULL, BY_REGISTERS(4, 2), PORTABLE) \
    X(ASIN, sqrt, unary, asin_sqrt, NULL, BY_REGISTERS(4, 2), PORTABLE) \
    X(ATAN, anchors, unary, atan_anchors, NULL, BY_REGISTERS(4, 2), PORTABLE) \
    IF_EXTENDED(X(ACOS, estimate, unary, acos_estimate, NULL, 4, 0)) \
    IF_EXTENDED(X(ASIN, estimate, unary, asin_estimate, NULL, 4, 0))
/* clang-format on */
#include "math/emit.h"
