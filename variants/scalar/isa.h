/* The lane interface (math/lanes.h) in plain C, for the reductions, whose bits must be the same on
 * every CPU. Where the CPU has no fused multiply-add, libm's is exact but slow. */
#pragma once

#define ISA_NAME "scalar"
#define ISA_ID ELT_ISA_SCALAR
#define REGISTER_BYTES 16
#define LANES_EXTENDED 0
#define BY_REGISTERS(with_32, with_16) with_16

#include "math/cpu_lanes.h"

#define LIBM(name) BY_WIDTH(name##f, name)
#define IN_EACH_LANE(value)             \
    ({                                  \
        vreal lanes = {0};              \
        for (int i = 0; i < LANES; i++) \
            lanes[i] = (value);         \
        lanes;                          \
    })

typedef vbits vmask;

/* Inlined, its calls of libm would be most of the reductions' code. */
RARE_FN vreal libm_fma(vreal a, vreal b, vreal c) {
    return IN_EACH_LANE(LIBM(fma)(a[i], b[i], c[i]));
}

LANE_FN vreal v_fma(vreal a, vreal b, vreal c) { return libm_fma(a, b, c); }
LANE_FN vreal v_fms(vreal a, vreal b, vreal c) { return v_fma(a, b, -c); }
LANE_FN vreal v_fnma(vreal a, vreal b, vreal c) { return v_fma(-a, b, c); }
LANE_FN vreal v_sqrt(vreal x) { return IN_EACH_LANE(LIBM(sqrt)(x[i])); }
LANE_FN vreal v_round(vreal x) { return IN_EACH_LANE(LIBM(rint)(x[i])); }
LANE_FN vreal v_floor(vreal x) { return IN_EACH_LANE(LIBM(floor)(x[i])); }

#include "math/ldexp_by_products.h"

LANE_FN vmask v_eq(vreal a, vreal b) { return (vmask)(a == b); }
LANE_FN vmask v_lt(vreal a, vreal b) { return (vmask)(a < b); }
LANE_FN vmask v_le(vreal a, vreal b) { return (vmask)(a <= b); }
LANE_FN vmask v_ne(vreal a, vreal b) { return ~v_eq(a, b); }
LANE_FN vmask v_not_lt(vreal a, vreal b) { return ~v_lt(a, b); }
LANE_FN vmask v_not_le(vreal a, vreal b) { return ~v_le(a, b); }
LANE_FN vmask b_eq(vbits a, vbits b) { return (vmask)(a == b); }
LANE_FN vmask b_gt(vbits a, vbits b) { return (vmask)((vsigned)a > (vsigned)b); }
LANE_FN vmask b_test(vbits a, vbits b) { return (vmask)((a & b) != 0); }

LANE_FN vmask m_none(void) { return (vmask){0}; }
LANE_FN vmask m_not(vmask m) { return ~m; }
LANE_FN vmask m_and(vmask a, vmask b) { return a & b; }
LANE_FN vmask m_and_not(vmask a, vmask b) { return a & ~b; }
LANE_FN vmask m_or(vmask a, vmask b) { return a | b; }
LANE_FN vmask m_xor(vmask a, vmask b) { return a ^ b; }
LANE_FN bool m_any(vmask m) { return __builtin_memcmp(&m, &(vmask){0}, sizeof m) != 0; }

LANE_FN vbits b_select(vmask m, vbits yes, vbits no) { return (m & yes) | (~m & no); }
LANE_FN vbits b_min(vbits a, vbits b) { return b_select(b_gt(a, b), b, a); }
LANE_FN vbits b_max(vbits a, vbits b) { return b_select(b_gt(a, b), a, b); }
LANE_FN vreal v_select(vmask m, vreal yes, vreal no) {
    return v_real(b_select(m, v_bits(yes), v_bits(no)));
}
LANE_FN vreal v_keep(vmask m, vreal x) { return v_real(m & v_bits(x)); }
LANE_FN vreal v_select_by_sign(vreal sign, vreal if_set, vreal if_clear) {
    return v_select((vmask)((vsigned)sign < 0), if_set, if_clear);
}
LANE_FN vreal v_min(vreal a, vreal b) { return v_select(v_lt(a, b), a, b); }
LANE_FN vreal v_max(vreal a, vreal b) { return v_select(v_lt(b, a), a, b); }

LANE_FN vreal v_gather(const real *table, vbits index) {
    return IN_EACH_LANE(table[((vsigned)index)[i]]);
}
LANE_FN vreal v_lookup_in(const real *table, int count, vbits index) {
    return v_gather(table, index & (ubits)(count - 1));
}

/* These touch only `bytes` bytes, fewer than a register's. */
LANE_FN vbits b_load_first(const void *from, size_t bytes) {
    vbits x;
    __builtin_memcpy(__builtin_memset(&x, FILLER_BYTE, sizeof x), from, bytes);
    return x;
}

LANE_FN void b_store_first(void *to, size_t bytes, vbits x) { __builtin_memcpy(to, &x, bytes); }

LANE_FN vbits b_load_part(const void *from, int bytes) { return b_load_first(from, bytes); }

LANE_FN void b_stream(void *to, vbits x) { b_store(to, x); }
LANE_FN void stream_fence(void) {}
