/* A value of a compiled formula is LANES elements. It is a vreal if they are of the lanes' type, a
 * vmask if they are bools, and otherwise a vblock of their bytes as they lie in memory. */
#pragma once

#include "chain/chain.h"
#include "math/codec/bools.h"
#include "math/codec/packing.h"
#include "math/real/extremes.h"
#include "math/step.h"

#include "complex_lanes.h"

LANE_FN vreal real_of(vblock x) { return v_real(x.reg[0]); }
LANE_FN vblock block_of(vreal x) { return (vblock){{v_bits(x)}}; }

LANE_FN vblock repeated(const void *element, int bytes) {
    vblock block = {{{0}}};
    for (int i = 0; i < LANES; i++)
        __builtin_memcpy((char *)&block + (size_t)i * bytes, element, bytes);
    return block;
}

/* ---- Conditions. In memory they are bools, or between two chains a sign (see chain.h) ---- */

LANE_FN vmask mask_of_sign(vblock x) { return b_gt(0, x.reg[0]); }
LANE_FN vblock sign_of_mask(vmask m) { return block_of(v_keep(m, (real)-1)); }

LANE_FN vmask mask_of_bools(vblock x) {
    return b_gt(0, b_select_by_bools(x.reg[0], sizeof(real), b_splat(SIGN_BIT), b_splat(0)));
}

LANE_FN vblock bools_of_mask(vmask m) {
    return (vblock){{b_bools_of_masks((const vmask[]){m, m}, 2)}};
}

/* ---- The exact ops, as a chain defines them ---- */

#define as_mask(m) m
#define DEFINE_UNARY(OP, formula) \
    LANE_FN vreal OP##_exact(vreal a) { return formula; }
#define DEFINE_BINARY(OP, formula) \
    LANE_FN vreal OP##_exact(vreal a, vreal b) { return formula; }
#define DEFINE_COMPARISON(OP, formula) \
    LANE_FN vmask OP##_exact(vreal a, vreal b) { return formula; }
ELT_UNARY_ARITHMETIC(DEFINE_UNARY)
ELT_BINARY_ARITHMETIC(DEFINE_BINARY)
ELT_COMPARISONS(DEFINE_COMPARISON)

#define LOGICAL_NOT_exact m_not
#define LOGICAL_AND_exact m_and
#define LOGICAL_OR_exact m_or
#define WHERE_exact v_select

LANE_FN vblock WHERE_complex(vmask m, vblock yes, vblock no) {
    const vreal truths = v_keep(m, 1);
    UNROLLED for (int r = 0; r < 2; r++) {
        const vmask of_parts = v_eq(v_interleave(truths, truths, r), 1);
        yes.reg[r] = v_bits(v_select(of_parts, v_real(yes.reg[r]), v_real(no.reg[r])));
    }
    return yes;
}

/* ---- Casts to and from the lanes' type ---- */

#define VECTOR_OF(type) type __attribute__((vector_size(LANES * sizeof(type))))
#define ELEMENTS_OF(type)    \
    union {                  \
        vblock block;        \
        VECTOR_OF(type) all; \
    }
#define CONVERTED(x, from, to)                                                                   \
    (ELEMENTS_OF(to)){.all = __builtin_convertvector((ELEMENTS_OF(from)){x}.all, VECTOR_OF(to))} \
        .block

/* Narrow integers widen step by step, since GCC would take a longer leap one lane at a time. */
LANE_FN vreal from_f32(vblock x) { return real_of(CONVERTED(x, float, real)); }
LANE_FN vreal from_f64(vblock x) { return real_of(CONVERTED(x, double, real)); }
LANE_FN vreal from_i64(vblock x) { return real_of(CONVERTED(x, int64_t, real)); }
LANE_FN vreal from_u64(vblock x) { return real_of(CONVERTED(x, uint64_t, real)); }
LANE_FN vreal from_i32(vblock x) { return real_of(CONVERTED(x, int32_t, real)); }
LANE_FN vreal from_u32(vblock x) { return real_of(CONVERTED(x, uint32_t, real)); }
LANE_FN vreal from_i16(vblock x) { return from_i32(CONVERTED(x, int16_t, int32_t)); }
LANE_FN vreal from_u16(vblock x) { return from_i32(CONVERTED(x, uint16_t, int32_t)); }
LANE_FN vreal from_i8(vblock x) { return from_i16(CONVERTED(x, int8_t, int16_t)); }
LANE_FN vreal from_u8(vblock x) { return from_i16(CONVERTED(x, uint8_t, int16_t)); }
LANE_FN vreal from_bool(vmask m) { return v_keep(m, 1); }
LANE_FN vblock to_f32(vreal x) { return CONVERTED(block_of(x), real, float); }

LANE_FN vblock to_complex(vreal x) {
    const vreal zero = {0};
    return (vblock){{v_bits(v_interleave(x, zero, 0)), v_bits(v_interleave(x, zero, 1))}};
}

#if LANE_BITS == 32
LANE_FN vreal from_f16(vblock x) { return v_widen_f16(x.reg[0], 0); }
LANE_FN vblock to_f16(vreal x) { return (vblock){{b_narrow_f16(x, x)}}; }

/* The even elements of bf16 are the low halves of lanes, and the odd ones the high halves. */
LANE_FN vreal from_bf16(vblock x) {
    return v_interleave(v_real(x.reg[0] << 16), v_real(x.reg[0] & 0xffff0000), 0);
}

/* As in the runtime's own cast, a NaN has every bit set afterwards. */
LANE_FN vblock to_bf16(vreal x) {
    const vreal safe = v_select(v_is_nan(x), v_real(b_splat(0xffff0000)), x);
    return (vblock){{b_narrow_bf16(v_in_memory_order(v_unzip_even(safe, safe)),
                                   v_in_memory_order(v_unzip_odd(safe, safe)))}};
}
#endif
