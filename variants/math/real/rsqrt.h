/* 1/sqrt(x): a first guess y, then steps on e = 1 - x y^2. Rounding y^2 costs at most 0.36 ULP,
 * where rounding x y would cost 0.5.
 *
 * Largest errors found, in ULPs:
 *     newton    f32 0.86 at 0x1.f428e2p-2    f64 0.85 at 0x1.ec6ab360a6b76p+908
 *     estimate  f32 0.86 at 0x1.fd5166p-126  f64 0.82 at 0x0.0007ce60da472p-1022
 */
#pragma once

#include "math/common/rsqrt_limits.h"
#include "math/shapes/staged.h"

#include "math/real/generated/rsqrt.h"

/* The first stage leaves out zeros, infinity and both ends of the range, where y^2 would not be
 * normal. The second moves every x toward 1 by the square of a power of two, which changes no
 * rounding, and multiplies the result by that power. */
typedef struct {
    vreal x, scale;
} rsqrt_argument;

LANE_FN rsqrt_argument rsqrt_centred(vreal x, bool settling) {
    const real far = BY_WIDTH(0x1p32f, 0x1p256);
    const vreal scale = v_select(v_lt(x, 1), far, 1 / far);
    const rsqrt_argument centred = {settling ? x * scale * scale : x, scale};
    return centred;
}

LANE_FN vreal rsqrt_newton_step(vreal half_x, vreal y) {
    return v_fma(y, v_fnma(half_x, y * y, (real)0.5), y);
}

/* The guess comes from halving the bits of x, and a parabola in x y^2 takes it to 15 bits. */
LANE_FN vresult rsqrt_newton(vreal input, bool settling) {
    const rsqrt_argument centred = rsqrt_centred(input, settling);
    const vreal x = centred.x;
    const vreal seed = v_real(v_bits(v_splat(RSQRT_SEED)) - (v_bits(x) >> 1));
    const vreal shifted = v_fma(x * seed, seed, RSQRT_SHIFT);
    const vreal half_x = v_real(v_bits(x) - ((ubits)1 << FRACTION_BITS));
    vreal y = seed * v_fma(shifted, shifted, RSQRT_FLOOR);
    UNROLLED for (int i = 0; i < BY_WIDTH(1, 2); i++) y = rsqrt_newton_step(half_x, y);
    if (settling)
        return everywhere(with_rsqrt_limits(y * centred.scale, input));
    return except_where(v_lt(v_min(seed, x), BY_WIDTH(0x1p-62f, 0x1p-510)), y);
}

/* A machine's estimate is exact for zeros and infinity, which make NaN of e. */
LANE_FN vresult rsqrt_unless_exact(vreal estimate, vreal e, vreal root) {
    return everywhere(v_select(v_is_nan(e), estimate, root));
}

#if LANES_EXTENDED
#include "math/common/root_estimate.h"

LANE_FN vresult rsqrt_estimate(vreal x, bool settling) {
    const rsqrt_argument centred = rsqrt_centred(x, settling);
    const vreal y = v_rsqrt_estimate(centred.x);
    const vreal square = y * y;
    const vreal e = v_fnma(centred.x, square, 1), root = v_fma(root_gain(y, e), e, y);
    if (settling)
        return rsqrt_unless_exact(y, e, root * centred.scale);
    return except_where(v_in_class(square, CLASS_ZERO | CLASS_SUBNORMAL | CLASS_INFINITE), root);
}
#endif

#ifdef LANES_COARSE_RSQRT
/* 1/sqrt(x) from a 12-bit estimate y, and the series of y / sqrt(1 - e) in e = 1 - x y^2.
 * The estimate, and so the result, differs between CPUs: the errors below are Zen 3's. Any estimate
 * within its bound gives under 0.87 ULP, and under 3.4 in the fast tier.
 *
 * Largest errors found, in ULPs:
 *     coarse      0.85 at 0x1.ff59dp-128
 *     fastcoarse  1.98 at 0x1.030602p-126
 */
/* Rare lanes have x or y under 2^-63, so that y^2 might leave the normal range. */
LANE_FN vresult rsqrt_coarse(vreal x, bool settling) {
    const rsqrt_argument centred = rsqrt_centred(x, settling);
    const vreal y = v_coarse_rsqrt(centred.x);
    const vreal e = v_fnma(centred.x, y * y, 1), root = v_fma(y * e, v_fma(e, 0.375f, 0.5f), y);
    if (settling)
        return rsqrt_unless_exact(y, e, root * centred.scale);
    const vbits top_of_exponent = b_min(v_bits(x), v_bits(y)) & 0x60000000u;
    return except_where(b_eq(top_of_exponent, 0u), root);
}

/* One Newton step, which would always fall short but for the ULP added to its 1/2. Only 0 and the
 * infinities equal their own halves. */
LANE_FN vresult rsqrt_fast_coarse(vreal x, bool settling) {
    const rsqrt_argument centred = rsqrt_centred(x, settling);
    const vreal y = v_coarse_rsqrt(centred.x), half = y * 0.5f;
    const vreal e = v_fnma(centred.x * y, half, 0x1.000002p-1f), root = v_fma(y, e, y);
    if (settling)
        return rsqrt_unless_exact(y, e, root * centred.scale);
    return except_where(v_eq(half, y), root);
}

#define IF_COARSE_RSQRT(rows) rows
#else
#define IF_COARSE_RSQRT(rows)
#endif

/* clang-format off */
#define REAL_RSQRT_KERNELS(X) \
    X(RSQRT, newton, unary_staged, rsqrt_newton, NULL, 4, PORTABLE) \
    IF_EXTENDED(X(RSQRT, estimate, unary_staged, rsqrt_estimate, NULL, 4, DEEP)) \
    IF_COARSE_RSQRT(X(RSQRT, coarse, unary_staged, rsqrt_coarse, NULL, 4, 0)) \
    IF_COARSE_RSQRT(X(RSQRT, fastcoarse, unary_staged, rsqrt_fast_coarse, NULL, 4, FAST))
/* clang-format on */
