/* What is left of a kernel's arrays, and how a step's share of them is loaded and stored. */
#pragma once

#include "math/step.h"

typedef struct {
    size_t n;
    const char *a, *b, *c;
    char *out, *second;
    const void *params;
    const elt_context *context;
    size_t a_moves, b_moves, c_moves; /* all ones, or 0 for a scalar input */
} span;

LANE_FN size_t fewer(size_t a, size_t b) { return a < b ? a : b; }

/* Only kernels of several inputs take scalars, so the others need not look at their context. */
LANE_FN bool needs_context(step_layout layout) { return layout.inputs > 1 || layout.outputs > 1; }

LANE_FN span make_span(step_layout layout, size_t n, const void *a, const void *b, void *out,
                       const void *params, const elt_context *context) {
    const uint64_t scalars = layout.inputs > 1 ? context->scalars : 0;
    return (span){.n = n,
                  .a = layout.inputs > 0 ? a : NULL,
                  .b = layout.inputs > 1 ? b : NULL,
                  .c = layout.inputs > 2 ? context->third_in : NULL,
                  .out = out,
                  .second = layout.outputs > 1 ? context->second_out : NULL,
                  .params = params,
                  .context = needs_context(layout) ? context : NULL,
                  .a_moves = (scalars & 1) - 1,
                  .b_moves = (scalars >> 1 & 1) - 1,
                  .c_moves = (scalars >> 2 & 1) - 1};
}

LANE_FN span advance(step_layout layout, span s, size_t count) {
    s.n -= count;
    s.a = layout.inputs > 0 ? s.a + (count * layout.first_bytes & s.a_moves) : NULL;
    s.b = layout.inputs > 1 ? s.b + (count * layout.in_bytes & s.b_moves) : NULL;
    s.c = layout.inputs > 2 ? s.c + (count * layout.in_bytes & s.c_moves) : NULL;
    s.out += count * layout.out_bytes;
    s.second = layout.outputs > 1 ? s.second + count * layout.out_bytes : NULL;
    return s;
}

/* For the steps of one unrolled pass, whose addresses are then constant offsets. A scalar is
 * repeated for that long. */
LANE_FN span peek(step_layout layout, span s, size_t count) {
    s.a_moves = s.b_moves = s.c_moves = ~(size_t)0;
    return advance(layout, s, count);
}

LANE_FN elt_status call_kernel(step_layout layout, elt_kernel kernel, span s, size_t count) {
    if (layout.inputs < 3 && layout.outputs < 2)
        return kernel(count, s.a, s.b, s.out, s.params, s.context);
    const elt_context moved = {
        .third_in = s.c, .second_out = s.second, .scalars = s.context->scalars};
    return kernel(count, s.a, s.b, s.out, s.params, &moved);
}

/* Whether these are all of a step's bools, and fill only part of a register. Their size is then a
 * constant, and they need no mask. */
LANE_FN bool is_whole_part(step_layout layout, int element_bytes, size_t count) {
    return layout.elements * element_bytes < REGISTER_BYTES && count == (size_t)layout.elements;
}

/* Reads `count` elements, at most a step's. */
LANE_FN vblock load_block(step_layout layout, int element_bytes, const char *from, size_t count) {
    const size_t bytes = count * element_bytes;
    vblock block = {{{0}}};
    UNROLLED for (int r = 0; r * REGISTER_BYTES < layout.elements * element_bytes; r++) {
        const size_t at = (size_t)r * REGISTER_BYTES;
        if (bytes >= at + REGISTER_BYTES)
            block.reg[r] = b_load(from + at);
        else if (is_whole_part(layout, element_bytes, count))
            block.reg[r] = b_load_part(from, layout.elements * element_bytes);
        else if (bytes > at)
            block.reg[r] = b_load_first(from + at, bytes - at);
        else
            block.reg[r] = block.reg[0];
    }
    return block;
}

LANE_FN void store_block(step_layout layout, char *to, size_t count, vblock block, bool stream) {
    const size_t bytes = count * layout.out_bytes;
    UNROLLED for (int r = 0; r * REGISTER_BYTES < layout.elements * layout.out_bytes; r++) {
        const size_t at = (size_t)r * REGISTER_BYTES;
        if (bytes >= at + REGISTER_BYTES && stream)
            b_stream(to + at, block.reg[r]);
        else if (bytes >= at + REGISTER_BYTES)
            b_store(to + at, block.reg[r]);
        else if (is_whole_part(layout, layout.out_bytes, count))
            b_store_part(to, layout.elements * layout.out_bytes, block.reg[r]);
        else if (bytes > at)
            b_store_first(to + at, bytes - at, block.reg[r]);
    }
}

/* Fills in the operands and the params of `in`. */
LANE_FN step_output take_step(step_layout layout, step_fn step, span s, size_t count,
                              step_input in) {
    in.params = s.params;
    if (layout.inputs > 0)
        in.a = load_block(layout, layout.first_bytes, s.a, count);
    if (layout.inputs > 1)
        in.b = load_block(layout, layout.in_bytes, s.b, count);
    if (layout.inputs > 2)
        in.c = load_block(layout, layout.in_bytes, s.c, count);
    return step(in);
}

LANE_FN void store_step(step_layout layout, span s, size_t count, step_output done, bool stream) {
    store_block(layout, s.out, count, done.out, stream);
    if (layout.outputs > 1)
        store_block(layout, s.second, count, done.second, stream);
}
