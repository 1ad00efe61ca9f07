/* Inputs off the tidy path, on which a kernel or a loop may fall off a cliff. */
#pragma once

#include <dlpack/dlpack.h>

#include "cells/arrays.h"

typedef enum {
    USUAL_INPUTS,
    SPECIAL_VALUES, /* one in ten is a zero, NaN, an infinity or a limit of the format */
    LARGE_VALUES,   /* up to 10^8: huge phases, and saturated exponentials */
    EVERY_OTHER,    /* the rest are layouts of one input */
    REVERSED,
    BROADCAST_COLUMN,
    TRANSPOSED_TWOS,
    INPUT_CASES
} input_case;

const char *input_case_name(input_case c);

static inline bool is_layout(input_case c) { return c >= EVERY_OTHER; }

/* Gives the float inputs the values of that case. */
void arrays_distort(bench_arrays *w, input_case c);

/* An input in that layout, and a dense output, of LAYOUT_ELEMENTS. The input's array holds twice
 * as many. The tensors point into the struct. */
enum { LAYOUT_RANK = 16, LAYOUT_ELEMENTS = 1 << LAYOUT_RANK };
typedef struct {
    DLManagedTensor in, out;
    int64_t shape[LAYOUT_RANK], strides[LAYOUT_RANK];
} laid_out;

/* For f32 and f64. */
void lay_out(input_case c, elt_dtype dtype, const elt_arrays *x, laid_out *tensors);
