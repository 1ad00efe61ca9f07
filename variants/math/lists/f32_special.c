/* erfc and rsqrt on f32. */
#define LANE_BITS 32
#include "math/codec/native.h"
#include "math/common/erfc_pieces.h"
#include "math/f32/erfc.h"
#include "math/f32/erfc_fast.h"
#include "math/f32/rsqrt.h"

#if LANES_EXTENDED
#define ESTIMATED_RSQRT(X) X(RSQRT, estimate, unary, rsqrt_estimate, rsqrt_rare, 4, 0)
#elif defined(LANES_COARSE_RSQRT)
#define ESTIMATED_RSQRT(X)                                  \
    X(RSQRT, coarse, unary, rsqrt_coarse, rsqrt_rare, 4, 0) \
    X(RSQRT, fastcoarse, unary, rsqrt_fast_coarse, rsqrt_rare, 4, FAST)
#else
#define ESTIMATED_RSQRT(X)
#endif

/* clang-format off */
#define KERNELS(X) \
    X(ERFC, rows, unary, erfc_rows, NULL, 3, PORTABLE) \
    IF_EXTENDED(X(ERFC, pieces, unary, erfc_pieces, NULL, 4, 0)) \
    X(ERFC, fastratio, unary, erfc_fast_ratio, NULL, BY_REGISTERS(4, 2), FAST) \
    X(RSQRT, newton, unary, rsqrt_newton, rsqrt_rare, 4, PORTABLE) \
    ESTIMATED_RSQRT(X)
/* clang-format on */

#include "math/emit.h"
