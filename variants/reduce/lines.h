/* How vectors pass between the lanes and a panel's lines. */
#pragma once

#include "reduce/sums.h"

LANE_FN size_t at_most(size_t limit, size_t n) { return n < limit ? n : limit; }

LANE_FN vmask first_lanes(ptrdiff_t count) { return b_gt((ubits)count, lane_numbers()); }

/* The elements of a vector in memory. A ragged one has only its first `lanes`, which may yet be
 * all. The other lanes are loaded as filler, or as zeros if they are reals and LANES_EXTENDED. */
typedef struct {
    bool is_bf16, is_ragged;
    ptrdiff_t lanes;
} extent;

LANE_FN size_t element_bytes(bool is_bf16) { return is_bf16 ? sizeof(elt_bf16) : sizeof(real); }
LANE_FN bool is_partial(extent e) { return e.is_ragged && (LANES_EXTENDED || e.lanes < LANES); }

LANE_FN vreal load_lanes(const char *from, extent e) {
    const size_t bytes = (size_t)e.lanes * element_bytes(e.is_bf16);
#if LANE_BITS == 32
    if (e.is_bf16)
        return v_widen_bf16(is_partial(e) ? b_load_first(from, bytes)
                                          : b_load_part(from, REGISTER_BYTES / 2));
#endif
#if LANES_EXTENDED
    if (e.is_ragged)
        return REAL_OP(maskz_loadu)(first_lanes(e.lanes), from);
#endif
    return v_real(is_partial(e) ? b_load_first(from, bytes) : b_load(from));
}

/* To bf16 it rounds with ties to even. NaN stays NaN, as it began as a bf16 or in arithmetic. */
LANE_FN void store_lanes(char *to, extent e, vreal x) {
    const size_t bytes = (size_t)e.lanes * element_bytes(e.is_bf16);
#if LANE_BITS == 32
    if (e.is_bf16) {
        const vbits narrow = b_top_halves(v_bits(x) + 0x7fff + (v_bits(x) >> 16 & 1));
        is_partial(e) ? b_store_first(to, bytes, narrow)
                      : b_store_part(to, REGISTER_BYTES / 2, narrow);
        return;
    }
#endif
#if LANES_EXTENDED
    if (e.is_ragged) {
        REAL_OP(mask_storeu)(to, first_lanes(e.lanes), x);
        return;
    }
#endif
    is_partial(e) ? b_store_first(to, bytes, v_bits(x)) : b_store(to, v_bits(x));
}

/* It may lie outside any array. */
LANE_FN char *beyond(const char *at, ptrdiff_t bytes) {
    return (char *)((uintptr_t)at + (uintptr_t)bytes); /* NOLINT(performance-no-int-to-ptr) */
}

/* Or GCC would keep a register for each address that is worked out from this one. */
LANE_FN char *hidden(char *at) {
    __asm__("" : "+r"(at));
    return at;
}
