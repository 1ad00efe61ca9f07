/* The inverse trigonometric functions on f64. */
#define LANE_BITS 64
#include "math/codec/native.h"
#include "math/common/acos.h"
#include "math/common/asin.h"
#include "math/f64/atan.h"

/* clang-format off */
#define KERNELS(X) \
    X(ACOS, sqrt, unary, acos_sqrt, NULL, BY_REGISTERS(4, 2), PORTABLE) \
    X(ASIN, sqrt, unary, asin_sqrt, NULL, BY_REGISTERS(4, 2), PORTABLE) \
    X(ATAN, rows, unary, atan_rows, NULL, 4, PORTABLE) \
    IF_EXTENDED(X(ATAN, anchors, unary, atan_anchors, NULL, 4, 0)) \
    IF_EXTENDED(X(ACOS, estimate, unary, acos_estimate, NULL, 4, 0)) \
    IF_EXTENDED(X(ASIN, estimate, unary, asin_estimate, NULL, 4, 0)) \
    X(ACOS, fastsqrt, unary, acos_fast_sqrt, NULL, BY_REGISTERS(4, 2), FAST) \
    X(ASIN, fastsqrt, unary, asin_fast_sqrt, NULL, BY_REGISTERS(4, 2), FAST) \
    X(ATAN, fastoctants, unary, atan_fast_octants, NULL, 4, FAST) \
    IF_EXTENDED(X(ACOS, fastestimate, unary, acos_fast_estimate, NULL, 4, FAST)) \
    IF_EXTENDED(X(ASIN, fastestimate, unary, asin_fast_estimate, NULL, 4, FAST))
/* clang-format on */

#include "math/emit.h"
