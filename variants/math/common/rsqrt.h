/* 1/sqrt(x): a first guess y, then steps on e = 1 - x y^2. Rounding y^2 costs at most 0.36 ULP,
 * where rounding x y would cost 0.5.
 *
 * Largest errors found, in ULPs:
 *     newton    f32 0.86 at 0x1.f428e2p-2    f64 0.85 at 0x1.ec6ab360a6b76p+908
 *     estimate  f32 0.86 at 0x1.fd5166p-126  f64 0.82 at 0x0.0007ce60da472p-1022
 */
#pragma once

#include "math/lanes.h"

#include "math/common/generated/rsqrt.h"

/* Zeros, negative numbers, infinity and both ends of the range. */
RARE_FN vreal rsqrt_rare(vreal x) {
    const vreal scale = v_select(v_lt(x, 1), (real)0x1p32, (real)0x1p-32);
    return v_select(v_le(x, 0), 1 / v_sqrt(x), v_sqrt(1 / (x * scale * scale)) * scale);
}

LANE_FN vreal rsqrt_newton_step(vreal half_x, vreal y) {
    return v_fma(y, v_fnma(half_x, y * y, (real)0.5), y);
}

/* The guess comes from halving the bits of x, and a parabola in x y^2 takes it to 15 bits. */
LANE_FN vresult rsqrt_newton(vreal x) {
    const vreal seed = v_real(v_bits(v_splat(RSQRT_SEED)) - (v_bits(x) >> 1));
    const vreal shifted = v_fma(x * seed, seed, RSQRT_SHIFT);
    const vreal half_x = v_real(v_bits(x) - ((ubits)1 << FRACTION_BITS));
    vreal y = seed * v_fma(shifted, shifted, RSQRT_FLOOR);
    UNROLLED for (int i = 0; i < BY_WIDTH(1, 2); i++) y = rsqrt_newton_step(half_x, y);
    return except_where(v_lt(v_min(seed, x), BY_WIDTH(0x1p-62f, 0x1p-510)), y);
}

#if LANES_EXTENDED
#include "math/common/root_estimate.h"

LANE_FN vresult rsqrt_estimate(vreal x) {
    const vreal y = v_rsqrt_estimate(x);
    const vreal square = y * y;
    const vreal e = v_fnma(x, square, 1);
    return except_where(v_in_class(square, CLASS_ZERO | CLASS_SUBNORMAL | CLASS_INFINITE),
                        v_fma(root_gain(y, e), e, y));
}
#endif
