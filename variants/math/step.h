/* What passes between a loop and a kernel's other parts. The loop moves whole registers of raw
 * bytes; a step decodes them, applies the math and encodes the results. */
#pragma once

#include "elemtune/plugin.h"
#include "math/lanes.h"

enum { MAX_BLOCK_REGISTERS = 4 };

/* One step's share of an array, as it lies in memory. */
typedef struct {
    vbits reg[MAX_BLOCK_REGISTERS];
} vblock;

typedef struct {
    vblock a, b, c;
    const void *params;
    bool settle;         /* compute rare lanes too, instead of only reporting them */
    bool quick_rounding; /* see QUICK_ROUNDING in rows.h */
    bool odd_turn;       /* true for every other step of an unrolled pass */
} step_input;

/* Rare lanes are unfinished in `out`, unless they are excused. That mask is read only once a lane
 * is rare, so it costs the main path nothing. Nor does `amended`, which then takes the place of
 * `out` if the step `amends`. The two may differ only in rare lanes. */
typedef struct {
    vblock out, second, amended;
    vmask rare, excused;
    bool amends;
} step_output;

LANE_FN vmask unfinished(step_output output) { return m_and_not(output.rare, output.excused); }

typedef step_output (*step_fn)(step_input in);

/* A step takes `elements` elements, which fill whole registers of each operand but a bool. */
typedef struct {
    int inputs, outputs;
    int elements;
    int first_bytes, in_bytes, out_bytes; /* of an element of input 0, the others, an output */
} step_layout;

LANE_FN step_layout make_layout(int inputs, int elements, int in_bytes, int out_bytes) {
    const step_layout layout = {inputs, 1, elements, in_bytes, in_bytes, out_bytes};
    return layout;
}

LANE_FN step_output empty_output(void) {
    step_output output;
    UNROLLED for (int r = 0; r < MAX_BLOCK_REGISTERS; r++) {
        output.out.reg[r] = output.second.reg[r] = output.amended.reg[r] = b_splat(0);
    }
    output.rare = output.excused = m_none();
    output.amends = false;
    return output;
}

LANE_FN step_output single_register(vbits y) {
    step_output output = empty_output();
    output.out.reg[0] = y;
    return output;
}

/* The values of an op's params, which the runtime has rounded. */
LANE_FN const double *named_params(const void *params) {
    return ((const elt_params *)params)->values;
}

/* A shape turns an op's math into a step. Only once it is inlined can the compiler see which math
 * it calls, and inline that too. */
#define SHAPE_FN LANE_FN __attribute__((always_inline))
