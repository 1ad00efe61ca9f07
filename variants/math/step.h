/* What passes between a loop and a kernel's other parts. The loop moves whole registers of raw
 * bytes; a step decodes them, applies the math and encodes the results. */
#pragma once

#include "math/lanes.h"

enum { MAX_BLOCK_REGISTERS = 4 };

/* One step's share of an array, as it lies in memory. */
typedef struct {
    vbits reg[MAX_BLOCK_REGISTERS];
} vblock;

typedef struct {
    vblock a, b;
    const void *params;
    bool settle; /* compute rare lanes too, instead of only reporting them */
} step_input;

/* Rare lanes are unfinished in `out`, unless they are excused. That mask is read only once a lane
 * is rare, so it costs the main path nothing. */
typedef struct {
    vblock out;
    vmask rare, excused;
} step_output;

LANE_FN vmask unfinished(step_output output) { return m_and_not(output.rare, output.excused); }

typedef step_output (*step_fn)(step_input in);

/* A step takes `elements` elements, which fill whole registers on both sides. */
typedef struct {
    int inputs;
    int elements;
    int in_bytes, out_bytes; /* of one element */
} step_layout;

LANE_FN step_layout make_layout(int inputs, int elements, int in_bytes, int out_bytes) {
    const step_layout layout = {inputs, elements, in_bytes, out_bytes};
    return layout;
}

LANE_FN step_output empty_output(void) {
    step_output output;
    UNROLLED for (int r = 0; r < MAX_BLOCK_REGISTERS; r++) output.out.reg[r] = b_splat(0);
    output.rare = output.excused = m_none();
    return output;
}
