/* The shapes of math that works in two stages, for inputs that are awkward but not scarce: zeros,
 * infinities, saturated arguments and long phases.
 *
 * The main loops call the math with `settling` false, and it calls such lanes rare at no cost to
 * the others. The loop that settles rare lanes calls it with `settling` true. It then spends a few
 * more instructions on every lane, with no branch and no call, and leaves to the RARE_FN only what
 * is truly rare. If that is nothing, the row needs no RARE_FN.
 *
 * A lane that is not rare in the first stage must get the same bits in the second. */
#pragma once

#include "math/shapes/real.h"

LANE_FN step_layout unary_staged_layout(void) { return unary_layout(); }

SHAPE_FN step_output unary_staged(step_input in, vresult (*math)(vreal, bool settling),
                                  vreal (*rare)(vreal)) {
    vresult y[CODEC_VECTORS];
    UNROLLED for (int i = 0; i < CODEC_VECTORS; i++) {
        const vreal x = decode(in.a.reg[0], i);
        y[i] = math(x, in.settle);
        if (rare && must_settle(in, y[i].rare))
            y[i].value = v_select(y[i].rare, rare(x), y[i].value);
    }
    return encoded(in, y);
}

/* For two stages that keep different units of a CPU busy. The second takes every other step. */
LANE_FN step_layout unary_in_turns_layout(void) { return unary_layout(); }

SHAPE_FN step_output unary_in_turns(step_input in, vresult (*math)(vreal, bool settling),
                                    vreal (*rare)(vreal)) {
    in.settle = in.settle || !in.odd_turn;
    return unary_staged(in, math, rare);
}

LANE_FN step_layout binary_staged_layout(void) { return binary_layout(); }

SHAPE_FN step_output binary_staged(step_input in, vresult (*math)(vreal, vreal, bool settling),
                                   vreal (*rare)(vreal, vreal)) {
    vresult y[CODEC_VECTORS];
    UNROLLED for (int i = 0; i < CODEC_VECTORS; i++) {
        const vreal a = decode(in.a.reg[0], i), b = decode(in.b.reg[0], i);
        y[i] = math(a, b, in.settle);
        if (rare && must_settle(in, y[i].rare))
            y[i].value = v_select(y[i].rare, rare(a, b), y[i].value);
    }
    return encoded(in, y);
}

SHAPE_FN vresult2 both_staged(step_input in, vreal x, vresult2 (*math)(vreal, bool settling),
                              vpair (*rare)(vreal)) {
    vresult2 y = math(x, in.settle);
    if (rare && must_settle(in, y.rare)) {
        const vpair other = rare(x);
        y.value = v_pair(v_select(y.rare, other.first, y.value.first),
                         v_select(y.rare, other.second, y.value.second));
    }
    return y;
}

LANE_FN step_layout pair_staged_layout(void) {
    step_layout layout = real_layout(1);
    layout.outputs = 2;
    return layout;
}

SHAPE_FN step_output pair_staged(step_input in, vresult2 (*math)(vreal, bool settling),
                                 vpair (*rare)(vreal)) {
    vresult first[CODEC_VECTORS];
    vreal second[CODEC_VECTORS];
    UNROLLED for (int i = 0; i < CODEC_VECTORS; i++) {
        const vresult2 y = both_staged(in, decode(in.a.reg[0], i), math, rare);
        first[i] = except_where(y.rare, y.value.first);
        second[i] = y.value.second;
    }
    step_output output = encoded(in, first);
    /* Copying a whole block here would make GCC keep the step in memory. */
    output.second.reg[0] = encode(second, in.quick_rounding);
    return output;
}
