/* Decides the shape of a reduction's panels, and which operands pass through buffers. */
#pragma once

#include "runtime/reduce/reduction.h"
#include "runtime/reduce/variants.h"

typedef struct {
    const elt_reduction *r;
    const elt_reducer *reducer;
    elt_dtype dtype; /* of a buffer's elements: that of the lanes, or complex with such parts */
    size_t bytes;
    bool is_complex, is_across, is_bf16, streams; /* the last three as in a panel */
    bool is_buffered[ELT_MAX_INPUTS], buffers_output, buffers_terms;
    bool is_shared[ELT_MAX_INPUTS]; /* one line serves all rows, as it does for most weights */
    int output_buffer;
    size_t rows, length; /* of a whole panel */
    size_t buffer_bytes, carried_bytes, scratch_bytes;
} elt_panelling;

/* The elements of a long row that a formula computes at a time. */
size_t elt_panel_length(elt_dtype dtype);

void elt_plan_panels(elt_panelling *plan, const elt_reduction *r);
