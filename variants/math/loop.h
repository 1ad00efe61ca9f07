/* The CPU loops: the only code that knows of tails, alignment, unrolling and streaming stores.
 * Each is inlined into a kernel with a constant layout and step. */
#pragma once

#include "math/span.h"

enum {
    MAX_UNROLL = 8,
    CACHE_LINE = 64,
    ALIGN_FROM_BYTES = 2048, /* on shorter outputs, split stores cost less than a head */
    CROWD_STEPS = 16, /* rare lanes that come within this many steps of the last are a crowd */
    CROWD_SETTLED_STEPS = 256 /* how many steps are settled at once while a crowd lasts */
};

/* The only loop that computes rare lanes. The others call nothing but kernels, so they keep their
 * constants in registers, and a short call needs no stack frame. */
LANE_FN elt_status loop_settling(step_layout layout, step_fn step, span s) {
    while (s.n > 0) {
        const size_t count = fewer(s.n, layout.elements);
        const step_output done = take_step(layout, step, s, count, (step_input){.settle = true});
        store_step(layout, s, count, done, false);
        s = advance(layout, s, count);
    }
    return ELT_OK;
}

/* Also makes the steps' amendments, if any lane is rare. */
LANE_FN bool any_unfinished(step_output *done, int steps) {
    vmask rare = m_none();
    UNROLLED for (int u = 0; u < steps; u++) rare = m_or(rare, done[u].rare);
    if (__builtin_expect(!m_any(rare), 1))
        return false;
    vmask left = m_none();
    UNROLLED for (int u = 0; u < steps; u++) {
        left = m_or(left, unfinished(done[u]));
        if (done[u].amends)
            done[u].out = done[u].amended;
    }
    return m_any(left);
}

/* False, with nothing stored, if a lane is unfinished. */
LANE_FN bool try_step(step_layout layout, step_fn step, span s, size_t count) {
    step_output done = take_step(layout, step, s, count, (step_input){.settle = false});
    if (any_unfinished(&done, 1))
        return false;
    store_step(layout, s, count, done, false);
    return true;
}

/* One step at a time. The unrolled loops leave their heads and tails to this one. */
LANE_FN elt_status loop_plain(step_layout layout, step_fn step, span s, elt_kernel settling) {
    const size_t whole = layout.elements;
    if (__builtin_expect(s.n >= whole, 0)) { /* the shortest calls feel a jump most */
        for (; s.n >= whole; s = advance(layout, s, whole))
            if (!try_step(layout, step, s, whole))
                return call_kernel(layout, settling, s, s.n);
    }
    if (__builtin_expect(s.n == 0, 0))
        return ELT_OK;
    return try_step(layout, step, s, s.n) ? ELT_OK : call_kernel(layout, settling, s, s.n);
}

/* One input must be fetched far ahead to hide the math. Two fetched that far slow each other. */
LANE_FN void prefetch_inputs(step_layout layout, span s, size_t count) {
    const size_t ahead = layout.inputs == 1 ? 2048 : 1024;
    UNROLLED for (size_t at = 0; at < count * layout.in_bytes; at += CACHE_LINE) {
        if (layout.inputs > 0 && at < count * layout.first_bytes)
            __builtin_prefetch(s.a + at + ahead);
        if (layout.inputs > 1)
            __builtin_prefetch(s.b + at + ahead);
        if (layout.inputs > 2)
            __builtin_prefetch(s.c + at + ahead);
    }
}

LANE_FN void store_steps(step_layout layout, span s, const step_output *done, int steps,
                         bool stream) {
    const size_t whole = layout.elements;
    UNROLLED for (int u = 0; u < steps; u++)
        store_step(layout, peek(layout, s, u * whole), whole, done[u], stream);
}

/* Takes `unroll` steps at once until it meets a rare lane or the tail, and returns what is left.
 * Nothing is stored before the check, so the inputs of an in-place call are still there. */
LANE_FN span run_until_rare(step_layout layout, step_fn step, span s, int unroll, bool stream) {
    const size_t whole = layout.elements;
    for (; s.n >= unroll * whole; s = advance(layout, s, unroll * whole)) {
        if (stream)
            prefetch_inputs(layout, s, unroll * whole);
        step_output done[MAX_UNROLL];
        UNROLLED for (int u = 0; u < unroll; u++) done[u] = take_step(
            layout, step, peek(layout, s, u * whole), whole, (step_input){.odd_turn = u % 2});
        if (any_unfinished(done, unroll))
            break;
        if (stream)
            store_steps(layout, s, done, unroll, true);
        else
            store_steps(layout, s, done, unroll, false);
    }
    return s;
}

LANE_FN span hand_over(step_layout layout, elt_kernel kernel, span s, size_t count) {
    count = fewer(count, s.n);
    if (count > 0)
        call_kernel(layout, kernel, s, count);
    return advance(layout, s, count);
}

LANE_FN size_t bytes_to_alignment(const char *p) { return -(uintptr_t)p % CACHE_LINE; }

/* Complex elements may straddle every line. In place, each line has just been read anyway, and a
 * streaming store to it is slower than a plain one. */
LANE_FN bool suits_streaming(span s) {
    return bytes_to_alignment(s.out) == 0 && bytes_to_alignment(s.second) == 0 && s.out != s.a &&
           s.out != s.b && s.out != s.c && (!s.second || s.second != s.a);
}

/* A comparison loads several registers for each that it stores. */
LANE_FN bool aligns_input(step_layout layout, bool stream) {
    return !stream && layout.out_bytes == 1 && layout.in_bytes > 1;
}

LANE_FN elt_status loop_unrolled(step_layout layout, step_fn step, span s, int unroll, bool stream,
                                 elt_kernel plain, elt_kernel settling) {
    if (aligns_input(layout, stream) && s.n * layout.in_bytes >= ALIGN_FROM_BYTES)
        s = hand_over(layout, plain, s, bytes_to_alignment(s.a) / layout.in_bytes);
    else if (stream || s.n * layout.out_bytes >= ALIGN_FROM_BYTES)
        s = hand_over(layout, plain, s, bytes_to_alignment(s.out) / layout.out_bytes);
    stream = stream && __builtin_expect(suits_streaming(s), 1);
    for (int stalls = 0;;) {
        const size_t before = s.n;
        s = run_until_rare(layout, step, s, unroll, stream);
        if (s.n < (size_t)unroll * layout.elements)
            break;
        stalls = before - s.n < (size_t)CROWD_STEPS * layout.elements ? stalls + (stalls < 2) : 0;
        /* Unless GCC sees that this is never 0, it moves the main loop's loads and spills them. */
        const size_t steps = stalls == 2 ? CROWD_SETTLED_STEPS : stalls == 1 ? CROWD_STEPS : unroll;
        s = hand_over(layout, settling, s, steps * layout.elements);
    }
    if (stream)
        stream_fence();
    return s.n > 0 ? call_kernel(layout, plain, s, s.n) : ELT_OK;
}
