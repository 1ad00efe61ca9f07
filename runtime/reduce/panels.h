/* Shows the kernels a reduction's rows, a panel at a time. What they cannot take as it lies passes
 * through buffers, by way of the walker or of a formula. */
#pragma once

#include "runtime/reduce/reduction.h"
#include "runtime/reduce/variants.h"

typedef struct {
    const elt_reduction *r;
    const elt_reducer *reducer;
    elt_dtype dtype; /* of a buffer's elements: that of the lanes, or complex with such parts */
    size_t bytes;
    bool is_complex, is_across;
    bool is_buffered[ELT_MAX_INPUTS], buffers_output;
    int output_buffer;
    size_t rows, length; /* of a whole panel */
    size_t buffer_bytes, carried_bytes, scratch_bytes;
} elt_panelling;

/* The elements of a long row that a formula computes at a time. */
size_t elt_panel_length(elt_dtype dtype);

void elt_plan_panels(elt_panelling *plan, const elt_reduction *r);

/* Neighbouring rows, and one thread's memory for them. */
typedef struct {
    const elt_panelling *plan;
    size_t first, rows;
    char *scratch;
    size_t loaded; /* the first element of the panel that the buffers hold, or SIZE_MAX */
} elt_row_batch;

/* A complex row becomes two real ones. All real parts come first. */
static inline size_t elt_real_rows(const elt_row_batch *b) {
    return b->rows << b->plan->is_complex;
}

/* Sets the panel's shape and lines, for n elements from `first`. */
elt_status elt_load_panel(elt_row_batch *b, size_t first, size_t n, bool with_weights,
                          elt_panel *p);

/* These write the output: a part of each row, or one result for each. */
void elt_store_panel(const elt_row_batch *b, size_t first, const elt_panel *p);
void elt_store_results(const elt_row_batch *b, const void *results);
