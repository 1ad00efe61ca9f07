/* One reduction, from tensors of any layout to its result. */
#pragma once

#include "runtime/arrays/kernel.h"
#include "runtime/arrays/layout.h"

/* A variant that turns rows takes longer ones as they lie. The tuner times a long row alone, and so
 * could not see that it loses. */
enum { ELT_LONGEST_TURNED = 128 };

/* Where one input comes from: a tensor, or a formula of all the input tensors. It is left out if it
 * has neither. */
typedef struct {
    int tensor;
    const void *formula;
} elt_source;

typedef struct {
    const elt_variant *variant;
    const elt_params *params; /* as a kernel expects them */
    int32_t threads;

    /* Tensor 0 is the output. The first `row_axes` make up a row, the fastest first, and the others
     * count the rows. There is at least one of each. */
    const elt_layout *layout;
    int row_axes;
    size_t rows, n;

    elt_source sources[ELT_MAX_INPUTS];
    elt_status (*compute)(const void *formula, elt_layout *box); /* into the box's one output */
} elt_reduction;

/* The memory is checked, there are rows, and the floating-point mode is the default. */
elt_status elt_run_reduction(const elt_reduction *r);

/* A variant on dense rows, unchecked. */
elt_status elt_reduce_rows(const elt_variant *v, int32_t threads, size_t rows, size_t n,
                           const elt_arrays *x);

/* Dense rows as a layout of two axes, whose strides take `room` for twice ELT_MAX_TENSORS. */
void elt_lay_out_rows(elt_op op, elt_dtype dtype, size_t rows, size_t n, const elt_arrays *x,
                      int64_t *room, elt_layout *layout, elt_source sources[]);
