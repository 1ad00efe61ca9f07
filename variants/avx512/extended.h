/* Lane operations that only AVX-512 has. Those that take an immediate must be macros. */
#pragma once

/* x 2^floor(n), rounded once, for any x and n. */
LANE_FN vreal v_scale(vreal x, vreal n) { return REAL_OP(scalef)(x, n); }

/* floor(log2 |x|) and |x| scaled into [1, 2), subnormals included. */
LANE_FN vreal v_exponent(vreal x) { return REAL_OP(getexp)(x); }
LANE_FN vreal v_mantissa(vreal x) {
    return REAL_OP(getmant)(x, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero);
}

/* x scaled into [1, 2), or into [3/4, 3/2), for a logarithm: NaN if x is under 0, and otherwise 1
 * for a zero or an infinity. */
#define v_log_mantissa(x, interval) \
    ((vreal)REAL_OP(getmant)(x, interval, _MM_MANT_SIGN_nan | _MM_MANT_SIGN_zero))
#define FROM_ONE _MM_MANT_NORM_1_2
#define AROUND_ONE _MM_MANT_NORM_p75_1p5

/* 1/x and 1/sqrt(x) with a relative error under 2^-14. */
LANE_FN vreal v_reciprocal_estimate(vreal x) { return REAL_OP(rcp14)(x); }
LANE_FN vreal v_rsqrt_estimate(vreal x) { return REAL_OP(rsqrt14)(x); }

/* x rounded to a multiple of 2^-bits, and what that leaves of x (0 of an infinity). */
#define v_round_to(x, bits) ((vreal)REAL_OP(roundscale)(x, (bits) << 4 | _MM_FROUND_TO_NEAREST_INT))
#define v_floor_to(x, bits) ((vreal)REAL_OP(roundscale)(x, (bits) << 4 | _MM_FROUND_TO_NEG_INF))
#define v_past_round(x, bits) ((vreal)REAL_OP(reduce)(x, (bits) << 4 | _MM_FROUND_TO_NEAREST_INT))
#define v_past_floor(x, bits) ((vreal)REAL_OP(reduce)(x, (bits) << 4 | _MM_FROUND_TO_NEG_INF))

/* Arithmetic that rounds up, down or toward zero. */
#define UPWARD (_MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC)
#define DOWNWARD (_MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)
#define TOWARD_ZERO (_MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC)
#define v_add_rounding(a, b, mode) ((vreal)REAL_OP(add_round)(v_splat(a), v_splat(b), mode))
#define v_fma_rounding(a, b, c, mode) \
    ((vreal)REAL_OP(fmadd_round)(v_splat(a), v_splat(b), v_splat(c), mode))
#define v_fnma_rounding(a, b, c, mode) \
    ((vreal)REAL_OP(fnmadd_round)(v_splat(a), v_splat(b), v_splat(c), mode))

/* min(|a|, |b|), max(|a|, |b|), and the first of these with a's sign. They drop a quiet NaN. */
#define v_min_magnitude(a, b) ((vreal)REAL_OP(range)(v_splat(a), v_splat(b), 0xa))
#define v_max_magnitude(a, b) ((vreal)REAL_OP(range)(v_splat(a), v_splat(b), 0xb))
#define v_clamp_magnitude(a, b) ((vreal)REAL_OP(range)(v_splat(a), v_splat(b), 0x2))

/* Whether x is in any of the classes. */
enum {
    CLASS_NAN = 0x81,
    CLASS_ZERO = 0x06,
    CLASS_INFINITE = 0x18,
    CLASS_SUBNORMAL = 0x20,
    CLASS_NEGATIVE = 0x40 /* finite and not zero */
};
#define v_in_class(x, classes) ((vmask)REAL_TEST(fpclass)(x, classes))

/* y, but replaced where x is special. `rules` joins FIX(when, what) terms with |. */
enum { ON_NAN, ON_SIGNALLING_NAN, ON_ZERO, ON_ONE, ON_MINUS_INFINITY, ON_INFINITY, ON_NEGATIVE };
enum {
    GIVE_X = 1,
    GIVE_NAN = 3,
    GIVE_MINUS_INFINITY = 4,
    GIVE_INFINITY = 5,
    GIVE_SIGNED_INFINITY = 6,
    GIVE_MINUS_ZERO = 7,
    GIVE_ZERO = 8,
    GIVE_MINUS_ONE = 9,
    GIVE_ONE = 10
};
#define FIX(when, what) ((ubits)(what) << 4 * (when))
LANE_FN vreal v_fix_specials(vreal y, vreal x, ubits rules) {
    return REAL_OP(fixupimm)(y, x, (__m512i)b_splat(rules), 0);
}
