/* A program, as the step of a walk whose tiles are blocks that stay in cache. */
#pragma once

#include "expr/compiled.h"
#include "runtime/arrays/tensors.h"
#include "runtime/table/table.h"

/* For contiguous tensors of n elements. `compiled` is NULL for the interpreter. */
size_t elt_block_length(const elt_expr *e, const elt_formula_variant *compiled,
                        elt_blocking blocking, size_t n);
int32_t elt_block_threads(const elt_expr *e, elt_blocking blocking, size_t n, int32_t calls_limit);

/* The variants of the steps, for a run on n elements. */
elt_status elt_bind_blocks(const elt_expr *e, elt_blocking blocking, size_t n,
                           elt_binding *bindings);

/* The layout is settled and has n > 0 elements, and the floating-point mode is the default. */
elt_status elt_run_in_blocks(const elt_expr *e, elt_layout *layout, size_t n, elt_blocking blocking,
                             int32_t calls_limit);

/* The same on one thread, for a small box in tensors that have `outer_bytes` together. */
elt_status elt_run_on_panel(const elt_expr *e, elt_layout *box, size_t outer_bytes);
