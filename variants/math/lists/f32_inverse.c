/* The inverse trigonometric functions on f32. */
#define LANE_BITS 32
#include "math/codec/native.h"
#include "math/common/acos.h"
#include "math/common/asin.h"
#include "math/common/atan.h"
#include "math/f32/asin.h"

/* clang-format off */
#define KERNELS(X) \
    X(ACOS, sqrt, unary, acos_sqrt, NULL, BY_REGISTERS(4, 2), PORTABLE) \
    X(ASIN, sqrt, unary, asin_sqrt, NULL, BY_REGISTERS(4, 2), PORTABLE) \
    X(ATAN, anchors, unary, atan_anchors, NULL, 4, PORTABLE) \
    IF_EXTENDED(X(ACOS, estimate, unary, acos_estimate, NULL, 4, 0)) \
    IF_EXTENDED(X(ASIN, estimate, unary, asin_estimate, NULL, 4, 0)) \
    X(ACOS, fastroot, unary, acos_fast_root, NULL, 4, FAST) \
    X(ASIN, fastversine, unary, asin_fast_versine, NULL, 4, FAST) \
    X(ATAN, fastoctants, unary, atan_fast_octants, NULL, 4, FAST) \
    IF_EXTENDED(X(ACOS, fastestimate, unary, acos_fast_estimate, NULL, 4, FAST)) \
    IF_EXTENDED(X(ASIN, fastestimate, unary, asin_fast_estimate, NULL, 4, FAST))
/* clang-format on */

#include "math/emit.h"
