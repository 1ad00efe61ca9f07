/* The operations of math/codec/packing.h on CUDA. A register is one word of two elements. */
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <string.h>

LANE_FN vreal v_interleave(vreal a, vreal b, int half) { return half ? b : a; }

#if LANE_BITS == 32
LANE_FN vreal v_widen_f16(vbits raw, int half) {
    return __half2float(__ushort_as_half((uint16_t)(raw >> 16 * half)));
}

LANE_FN vbits b_narrow_f16(vreal first, vreal second) {
    const __half2 both = __floats2half2_rn(first, second);
    return __half_as_ushort(both.x) | (vbits)__half_as_ushort(both.y) << 16;
}

LANE_FN vbits b_narrow_bf16(vreal even, vreal odd) {
    const __nv_bfloat162 both = __floats2bfloat162_rn(even, odd);
    return __bfloat16_as_ushort(both.x) | (vbits)__bfloat16_as_ushort(both.y) << 16;
}

/* A GPU's NaN has every bit of its fraction set, so rounding would carry out of it. */
LANE_FN vbits rounded_to_bf16(vreal x) { return v_bits(x) + (v_is_nan(x) ? 0 : 0x7fff); }

LANE_FN vbits b_narrow_bf16_quickly(vreal even, vreal odd) {
    return __byte_perm(rounded_to_bf16(even), rounded_to_bf16(odd), 0x7632); /* the top halves */
}

/* 1 in each 16-bit half of x that is 0. One instruction compares both halves, but as f16, where 0
 * has two patterns and 1 has only one. */
LANE_FN vbits b_zero_halves(vbits x) {
    const vbits moved = x ^ 0x3c003c00;
    __half2 halves;
    memcpy((void *)&halves, &moved, sizeof halves);
    return __heq2_mask(halves, __floats2half2_rn(1, 1)) & 0x10001;
}
#endif
