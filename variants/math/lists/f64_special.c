/* erfc and rsqrt on f64. */
#define LANE_BITS 64
#include "math/codec/native.h"
#include "math/common/erfc_pieces.h"
#include "math/common/rsqrt.h"
#include "math/f64/erfc.h"

/* clang-format off */
#define KERNELS(X) \
    X(ERFC, rows, unary, erfc_rows, NULL, 2, PORTABLE) \
    X(ERFC, fastrows, unary, erfc_fast_rows, NULL, 2, FAST) \
    IF_EXTENDED(X(ERFC, pieces, unary, erfc_pieces, NULL, 4, RIVAL)) \
    X(RSQRT, newton, unary, rsqrt_newton, rsqrt_rare, 4, PORTABLE) \
    IF_EXTENDED(X(RSQRT, estimate, unary, rsqrt_estimate, rsqrt_rare, 4, 0))
/* clang-format on */

#include "math/emit.h"
