/* The CPU loops: the only code that knows of tails, alignment, unrolling and streaming stores.
 * Each is inlined into a kernel with a constant layout and step. */
#pragma once

#include "elemtune/plugin.h"
#include "math/step.h"

enum {
    MAX_UNROLL = 8,
    CACHE_LINE = 64,
    ALIGN_FROM_BYTES = 2048, /* on shorter outputs, split stores cost less than a head */
    CROWD_STEPS = 32 /* how many steps are settled at once where rare lanes come in a crowd */
};

typedef struct {
    size_t n;
    const char *a, *b;
    char *out;
    const void *params;
} span;

static inline size_t fewer(size_t a, size_t b) { return a < b ? a : b; }

static inline span advance(step_layout layout, span s, size_t count) {
    s.n -= count;
    s.a = layout.inputs > 0 ? s.a + count * layout.in_bytes : NULL;
    s.b = layout.inputs > 1 ? s.b + count * layout.in_bytes : NULL;
    s.out += count * layout.out_bytes;
    return s;
}

static inline int registers(step_layout layout, int element_bytes) {
    return layout.elements * element_bytes / REGISTER_BYTES;
}

/* Reads `count` elements, at most a step's. */
static inline vblock load_block(step_layout layout, const char *from, size_t count) {
    const size_t bytes = count * layout.in_bytes;
    vblock block = {{{0}}};
    UNROLLED for (int r = 0; r < registers(layout, layout.in_bytes); r++) {
        const size_t at = (size_t)r * REGISTER_BYTES;
        if (bytes >= at + REGISTER_BYTES)
            block.reg[r] = b_load(from + at);
        else if (bytes > at)
            block.reg[r] = b_load_first(from + at, bytes - at);
        else
            block.reg[r] = block.reg[0];
    }
    return block;
}

static inline void store_block(step_layout layout, char *to, size_t count, vblock block,
                               bool stream) {
    const size_t bytes = count * layout.out_bytes;
    UNROLLED for (int r = 0; r < registers(layout, layout.out_bytes); r++) {
        const size_t at = (size_t)r * REGISTER_BYTES;
        if (stream)
            b_stream(to + at, block.reg[r]);
        else if (bytes >= at + REGISTER_BYTES)
            b_store(to + at, block.reg[r]);
        else if (bytes > at)
            b_store_first(to + at, bytes - at, block.reg[r]);
    }
}

static inline step_output take_step(step_layout layout, step_fn step, span s, size_t count,
                                    bool settle) {
    step_input in = {.params = s.params, .settle = settle};
    if (layout.inputs > 0)
        in.a = load_block(layout, s.a, count);
    if (layout.inputs > 1)
        in.b = load_block(layout, s.b, count);
    return step(in);
}

static inline elt_status call_kernel(elt_kernel kernel, span s, size_t count) {
    return kernel(count, s.a, s.b, s.out, s.params, NULL);
}

/* The only loop that computes rare lanes. The others call nothing but kernels, so they keep their
 * constants in registers, and a short call needs no stack frame. */
static inline elt_status loop_settling(step_layout layout, step_fn step, span s) {
    while (s.n > 0) {
        const size_t count = fewer(s.n, layout.elements);
        store_block(layout, s.out, count, take_step(layout, step, s, count, true).out, false);
        s = advance(layout, s, count);
    }
    return ELT_OK;
}

static inline bool any_unfinished(const step_output *done, int steps) {
    vmask rare = m_none();
    UNROLLED for (int u = 0; u < steps; u++) rare = m_or(rare, done[u].rare);
    if (__builtin_expect(!m_any(rare), 1))
        return false;
    vmask left = m_none();
    UNROLLED for (int u = 0; u < steps; u++) left = m_or(left, unfinished(done[u]));
    return m_any(left);
}

/* False, with nothing stored, if a lane is unfinished. */
static inline bool try_step(step_layout layout, step_fn step, span s, size_t count) {
    const step_output done = take_step(layout, step, s, count, false);
    if (any_unfinished(&done, 1))
        return false;
    store_block(layout, s.out, count, done.out, false);
    return true;
}

/* One step at a time. The unrolled loops leave their heads and tails to this one. */
static inline elt_status loop_plain(step_layout layout, step_fn step, span s, elt_kernel settling) {
    const size_t whole = layout.elements;
    if (__builtin_expect(s.n >= whole, 0)) { /* the shortest calls feel a jump most */
        for (; s.n >= whole; s = advance(layout, s, whole))
            if (!try_step(layout, step, s, whole))
                return call_kernel(settling, s, s.n);
    }
    if (__builtin_expect(s.n == 0, 0))
        return ELT_OK;
    return try_step(layout, step, s, s.n) ? ELT_OK : call_kernel(settling, s, s.n);
}

/* One input must be fetched far ahead to hide the math. Two fetched that far slow each other. */
static inline void prefetch_inputs(step_layout layout, span s, size_t count) {
    const size_t ahead = layout.inputs == 1 ? 2048 : 1024;
    UNROLLED for (size_t at = 0; at < count * layout.in_bytes; at += CACHE_LINE) {
        if (layout.inputs > 0)
            __builtin_prefetch(s.a + at + ahead);
        if (layout.inputs > 1)
            __builtin_prefetch(s.b + at + ahead);
    }
}

static inline void store_steps(step_layout layout, span s, const step_output *done, int steps,
                               bool stream) {
    const size_t whole = layout.elements;
    UNROLLED for (int u = 0; u < steps; u++)
        store_block(layout, advance(layout, s, u * whole).out, whole, done[u].out, stream);
}

/* Takes `unroll` steps at once until it meets a rare lane or the tail, and returns what is left.
 * Nothing is stored before the check, so the inputs of an in-place call are still there. */
static inline span run_until_rare(step_layout layout, step_fn step, span s, int unroll,
                                  bool stream) {
    const size_t whole = layout.elements;
    for (; s.n >= unroll * whole; s = advance(layout, s, unroll * whole)) {
        if (stream)
            prefetch_inputs(layout, s, unroll * whole);
        step_output done[MAX_UNROLL];
        UNROLLED for (int u = 0; u < unroll; u++) done[u] =
            take_step(layout, step, advance(layout, s, u * whole), whole, false);
        if (any_unfinished(done, unroll))
            break;
        if (stream)
            store_steps(layout, s, done, unroll, true);
        else
            store_steps(layout, s, done, unroll, false);
    }
    return s;
}

static inline span hand_over(step_layout layout, elt_kernel kernel, span s, size_t count) {
    count = fewer(count, s.n);
    if (count > 0)
        call_kernel(kernel, s, count);
    return advance(layout, s, count);
}

static inline size_t bytes_to_alignment(const char *p) { return -(uintptr_t)p % CACHE_LINE; }

/* Complex elements may straddle every line. In place, each line has just been read anyway, and a
 * streaming store to it is slower than a plain one. */
static inline bool suits_streaming(span s) {
    return bytes_to_alignment(s.out) == 0 && s.out != s.a && s.out != s.b;
}

static inline elt_status loop_unrolled(step_layout layout, step_fn step, span s, int unroll,
                                       bool stream, elt_kernel plain, elt_kernel settling) {
    if (stream || s.n * layout.out_bytes >= ALIGN_FROM_BYTES)
        s = hand_over(layout, plain, s, bytes_to_alignment(s.out) / layout.out_bytes);
    stream = stream && __builtin_expect(suits_streaming(s), 1);
    for (int stalls = 0;;) {
        const size_t before = s.n;
        s = run_until_rare(layout, step, s, unroll, stream);
        if (s.n < (size_t)unroll * layout.elements)
            break;
        stalls = s.n == before ? stalls + (stalls < 2) : 0;
        const size_t steps = stalls == 2 ? CROWD_STEPS : unroll;
        s = hand_over(layout, settling, s, steps * layout.elements);
    }
    if (stream)
        stream_fence();
    return s.n > 0 ? call_kernel(plain, s, s.n) : ELT_OK;
}
