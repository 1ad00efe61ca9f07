/* hypot(x, y) = r + (x^2 + y^2 - r^2) / (2r), for an r near it: the square root of the rounded
 * norm x^2 + y^2, or an estimate of that root. bf16 and f16 need only r.
 *
 * A norm that overflows, or is so small that the correction would underflow, is left to the second
 * stage, which scales those lanes by a power of two. It also sees to infinities, which win even
 * over NaN.
 *
 * Largest errors found, in ULPs:
 *     sqrt      f32 0.87 at (0x1.d106bep+2, 0x1.6d7702p+5)
 *               f64 0.87 at (-0x1.0c9d34717848bp+22, 0x1.6cd72d8e00001p+25)
 *     estimate  f32 0.87 at (0x1.d106bep+2, 0x1.6d7702p+5)
 *               f64 0.90 at (0x1.1316b8e3afc4cp+1, -0x1.763481044cd34p+3)
 */
#pragma once

#include "math/common/root_estimate.h"
#include "math/common/vanishing.h"
#include "math/shapes/staged.h"

#define HYPOT_LEAST BY_WIDTH(0x1p-48f, 0x1p-480) /* result of the first stage, but for 0 */
#define HYPOT_LONG BY_WIDTH(0x1p62f, 0x1p510)    /* the squares of shorter legs cannot overflow */
#define HYPOT_RAISING BY_WIDTH(0x1p101f, 0x1p600)
#define HYPOT_LOWERING BY_WIDTH(0x1p-66f, 0x1p-514)

typedef struct {
    vreal x, y, scale;
} hypot_legs;

LANE_FN vreal hypot_norm(vreal x, vreal y) { return v_fma(x, x, vanishing_product(y, y)); }

LANE_FN hypot_legs hypot_scaled(vreal x, vreal y, bool settling) {
    hypot_legs legs = {x, y, v_splat(1)};
    if (settling && PRECISION != F16_PRECISION) {
        const vreal longer = v_max(v_abs(x), v_abs(y));
        legs.scale = v_select(v_lt(longer, HYPOT_LEAST / 2), HYPOT_RAISING,
                              v_select(v_gt(longer, HYPOT_LONG), HYPOT_LOWERING, 1));
        legs.x = vanishing_product(x, legs.scale);
        legs.y = vanishing_product(y, legs.scale);
    }
    return legs;
}

/* `length` is that of the scaled legs. Where their norm has overflowed, it is NaN. */
LANE_FN vresult hypot_unscaled(vreal x, vreal y, vreal scale, vreal length, bool settling) {
    if (!settling) {
        /* Doubling the bits drops the sign. It makes more than `length` of tiny legs, and leaves 0.
         */
        const vbits either = v_bits(x) | v_bits(y);
        return except_where(v_not_le(v_min(v_real(either + either), HYPOT_LEAST), length), length);
    }
    const vreal inverse = v_real(v_bits(v_splat(1)) + v_bits(v_splat(1)) - v_bits(scale));
    const vmask infinite = m_or(v_is_infinite(x), v_is_infinite(y));
    return everywhere(v_select(infinite, REAL_INFINITY, vanishing_product(length, inverse)));
}

/* x^2 + y^2 - r^2, by way of the norm. The only rounding that counts is at the size of y^2, and
 * costs the result at most 0.36 ULP. */
LANE_FN vreal hypot_lack(hypot_legs legs, vreal r) {
    const vreal norm = hypot_norm(legs.x, legs.y);
    return v_fnma(r, r, norm) + v_fma(legs.y, legs.y, v_fms(legs.x, legs.x, norm));
}

LANE_FN vresult hypot_sqrt(vreal x, vreal y, bool settling) {
    const hypot_legs legs = hypot_scaled(x, y, settling);
    const vreal r = v_sqrt(hypot_norm(legs.x, legs.y));
    if (PRECISION == F16_PRECISION && !settling) /* whose squares are always in range */
        return except_where(v_is_nan(r), r);
    const vreal length = !IS_NARROW ? v_fma(hypot_lack(legs, r), rough_root_slope(r), r)
                         : settling ? r
                                    : v_fma(r, 0, r);
    return hypot_unscaled(x, y, legs.scale, length, settling);
}

#if LANES_EXTENDED
LANE_FN vresult hypot_estimate(vreal x, vreal y, bool settling) {
    const hypot_legs legs = hypot_scaled(x, y, settling);
    const vreal norm = hypot_norm(legs.x, legs.y);
    /* The tiny addend changes only a zero, whose estimate would be infinite. */
    const vreal inverse = v_rsqrt_estimate(norm + REAL_MIN), r = norm * inverse;
    /* With floats, half the estimate is 1/(2r) closely enough to cost under 0.1 ULP. */
    const vreal slope = BY_WIDTH(v_real(v_bits(inverse) - ((ubits)1 << FRACTION_BITS)),
                                 root_gain(inverse, v_fnma(r, inverse, 1)));
    return hypot_unscaled(x, y, legs.scale, v_fma(hypot_lack(legs, r), slope, r), settling);
}
#endif

/* clang-format off */
#define REAL_HYPOT_KERNELS(X) \
    X(HYPOT, sqrt, binary_staged, hypot_sqrt, NULL, 2, PORTABLE | QUICK_ROUNDING) \
    IF_EXTENDED(X(HYPOT, estimate, binary_staged, hypot_estimate, NULL, 4, DEEP))
/* clang-format on */
