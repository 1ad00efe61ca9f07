/* Shows the kernels a reduction's rows, a panel at a time. What they cannot take as it lies passes
 * through buffers, by way of the walker or of a formula. */
#pragma once

#include "runtime/reduce/plan.h"

/* Neighbouring rows, and one thread's memory for them. */
typedef struct {
    const elt_panelling *plan;
    size_t first, rows;
    char *scratch;
    elt_panel panel;
    size_t loaded; /* the first element of the panel that the buffers hold, or SIZE_MAX */
} elt_row_batch;

/* A complex row becomes two real ones. All real parts come first. */
static inline size_t elt_real_rows(const elt_row_batch *b) {
    return b->rows << b->plan->is_complex;
}

/* Sets the panel's shape and lines, for n elements from `first`. */
elt_status elt_load_panel(elt_row_batch *b, size_t first, size_t n, bool with_weights);

/* Makes the panel ready for writing, after its last pass. */
void elt_aim_at_output(elt_row_batch *b, size_t first);

/* These write the output: a part of each row, or one result for each. */
void elt_store_panel(const elt_row_batch *b, size_t first);
void elt_store_results(const elt_row_batch *b, const void *results);
