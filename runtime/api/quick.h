/* The short way to a kernel, for a call on contiguous arrays that is plainly in order. Whatever is
 * not, from a cell's first call to an error, takes the long way. */
#pragma once

#include "runtime/arrays/kernel.h"
#include "runtime/base/fp_mode.h"
#include "runtime/dispatch/dispatch.h"

/* Below this, no count of bytes can overflow. */
#define ELT_MAX_QUICK_COUNT ((size_t)1 << 48)

static inline bool elt_is_quick(const elt_cell *cell, size_t n) {
    return atomic_load_explicit(&cell->is_quick, memory_order_acquire) &&
           n - 1 < ELT_MAX_QUICK_COUNT;
}

static inline bool elt_are_apart(size_t n, const void *a, size_t a_bytes, const void *b,
                                 size_t b_bytes) {
    return (uintptr_t)b - (uintptr_t)a >= n * a_bytes && (uintptr_t)a - (uintptr_t)b >= n * b_bytes;
}

static inline bool elt_is_fine_input(size_t n, const void *in, size_t in_bytes, const void *out,
                                     size_t out_bytes) {
    return in &&
           (elt_are_apart(n, in, in_bytes, out, out_bytes) || (in == out && in_bytes == out_bytes));
}

/* NULL if the call should be spread over threads, or has no variant. */
static inline const elt_variant *elt_quick_variant(const elt_cell *cell, elt_tier tier, size_t n) {
    const elt_live_band *band = elt_live_band_for(cell, tier, n);
    return atomic_load_explicit(&band->threads, memory_order_relaxed) == 1
               ? atomic_load_explicit(&band->variant, memory_order_acquire)
               : NULL;
}

/* Runs any variant in the default mode, and gives its failure a message. The second takes a
 * kernel's own arguments, so that the caller can jump to either and needs no stack frame. */
elt_status elt_run_guarded(const elt_variant *v, size_t n, const elt_arrays *x);
elt_status elt_jump_guarded(size_t n, const void *a, const void *b, void *out, const void *params,
                            const elt_variant *v);

/* The same for params as a caller gives them, whose size is right. */
elt_status elt_round_and_run(const elt_variant *v, size_t n, elt_arrays x);

static inline elt_status elt_run_quickly(const elt_variant *v, size_t n, elt_arrays x) {
    if (v->def.flags & ELT_VARIANT_MOVES_BITS ||
        __builtin_expect(v->is_lane_kernel && elt_vector_mode_is_default(), 1))
        return elt_run_variant(v, n, &x);
    if (!elt_needs_context(&x))
        return elt_jump_guarded(n, x.in[0], x.in[1], x.out[0], x.params, v);
    const elt_arrays in_memory = x;
    return elt_run_guarded(v, n, &in_memory);
}
