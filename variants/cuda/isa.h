/* The lane interface (math/lanes.h) on CUDA: each thread is one lane. Only IEEE operations are
 * used, so the results are those of the CPUs. */
#pragma once

#include <cuda_runtime.h>

#define LANES 1
#define LANES_ARE_THREADS 1
#define LANES_EXTENDED 0
#define REGISTER_BYTES (LANE_BITS / 8)
#define BY_REGISTERS(with_32, with_16) with_32

#define LANE_FN [[maybe_unused]] static __device__ __forceinline__
#define RARE_FN [[maybe_unused]] static __device__ __noinline__
#define LANE_TABLE [[maybe_unused]] static __device__ const
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

typedef real vreal;
typedef ubits vbits;
typedef BY_WIDTH(int32_t, int64_t) vsigned;
typedef bool vmask;

#define v_splat(x) ((vreal)(x))
#define b_splat(x) ((vbits)(x))

LANE_FN vreal v_opaque(vreal x) { return x; }
LANE_FN vbits v_bits(vreal x) { return BY_WIDTH(__float_as_uint, __double_as_longlong)(x); }
LANE_FN vreal v_real(vbits x) {
    return BY_WIDTH(__uint_as_float(x), __longlong_as_double((vsigned)x));
}

LANE_FN vreal v_fma(vreal a, vreal b, vreal c) { return BY_WIDTH(__fmaf_rn, __fma_rn)(a, b, c); }
LANE_FN vreal v_fms(vreal a, vreal b, vreal c) { return v_fma(a, b, -c); }
LANE_FN vreal v_fnma(vreal a, vreal b, vreal c) { return v_fma(-a, b, c); }
LANE_FN vreal v_sqrt(vreal x) { return BY_WIDTH(__fsqrt_rn, __dsqrt_rn)(x); }
LANE_FN vreal v_round(vreal x) { return BY_WIDTH(rintf, rint)(x); }
LANE_FN vreal v_floor(vreal x) { return BY_WIDTH(floorf, floor)(x); }
LANE_FN vreal v_min(vreal a, vreal b) { return a < b ? a : b; }
LANE_FN vreal v_max(vreal a, vreal b) { return a > b ? a : b; }

LANE_FN vmask v_eq(vreal a, vreal b) { return a == b; }
LANE_FN vmask v_lt(vreal a, vreal b) { return a < b; }
LANE_FN vmask v_le(vreal a, vreal b) { return a <= b; }
LANE_FN vmask v_ne(vreal a, vreal b) { return a != b; }
LANE_FN vmask v_not_lt(vreal a, vreal b) { return !(a < b); }
LANE_FN vmask v_not_le(vreal a, vreal b) { return !(a <= b); }
LANE_FN vmask b_eq(vbits a, vbits b) { return a == b; }
LANE_FN vmask b_gt(vbits a, vbits b) { return (vsigned)a > (vsigned)b; }
LANE_FN vmask b_test(vbits a, vbits b) { return (a & b) != 0; }

LANE_FN vbits b_min(vbits a, vbits b) { return b_gt(a, b) ? b : a; }
LANE_FN vbits b_max(vbits a, vbits b) { return b_gt(a, b) ? a : b; }
LANE_FN vbits b_shift_signed(vbits a, int count) { return (vbits)((vsigned)a >> count); }

LANE_FN vmask m_none(void) { return false; }
LANE_FN vmask m_not(vmask m) { return !m; }
LANE_FN vmask m_and(vmask a, vmask b) { return a && b; }
LANE_FN vmask m_and_not(vmask a, vmask b) { return a && !b; }
LANE_FN vmask m_or(vmask a, vmask b) { return a || b; }
LANE_FN vmask m_xor(vmask a, vmask b) { return a != b; }
LANE_FN bool m_any(vmask m) { return m; }

LANE_FN vreal v_select(vmask m, vreal yes, vreal no) { return m ? yes : no; }
LANE_FN vreal v_keep(vmask m, vreal x) { return m ? x : 0; }
LANE_FN vreal v_select_by_sign(vreal sign, vreal if_set, vreal if_clear) {
    return v_bits(sign) & SIGN_BIT ? if_set : if_clear;
}

LANE_FN vreal v_gather(const real *table, vbits index) { return table[index]; }
LANE_FN vreal v_lookup_in(const real *table, int count, vbits index) {
    if (count > 4)
        return table[index & (ubits)(count - 1)];
    /* Selects among constants cost less than a load and its address. */
    const vreal low = index & 1 ? table[1 % count] : table[0];
    return count == 4 && index & 2 ? (index & 1 ? table[3 % count] : table[2 % count]) : low;
}

LANE_FN vreal v_load(const real *from) { return *from; }
LANE_FN void v_store(real *to, vreal x) { *to = x; }

/* For math/common/ordinary.h. These are the instructions that ptxas itself gives a division and a
 * root, without its test of the operands and its branch, which cost as much again. */
#if defined(__CUDACC__) && LANE_BITS == 32
#define LANES_REFINE_ESTIMATES

LANE_FN vreal ordinary_quotient(vreal a, vreal b) {
    vreal estimate;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(b));
    const vreal reciprocal = v_fma(estimate, v_fnma(b, estimate, 1), estimate), q = a * reciprocal;
    return v_fma(v_fnma(b, q, a), reciprocal, q);
}

LANE_FN vreal ordinary_root(vreal x) {
    vreal estimate;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
    const vreal root = x * estimate;
    return v_fma(v_fnma(root, root, x), estimate * 0.5f, root);
}
#endif

#include "math/ldexp_by_products.h"
