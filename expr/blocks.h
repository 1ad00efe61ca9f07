/* A program, as the step of a walk whose tiles are blocks that stay in cache. */
#pragma once

#include "expr/program.h"
#include "runtime/arrays/tensors.h"
#include "runtime/table/table.h"

/* For contiguous tensors of n elements. */
size_t elt_block_length(const elt_expr *e, elt_blocking blocking, size_t n);
int32_t elt_block_threads(const elt_expr *e, elt_blocking blocking, size_t n, int32_t calls_limit);

/* The tensors are checked, settled and not empty, and the floating-point mode is the default. */
elt_status elt_run_in_blocks(const elt_expr *e, elt_tensors *t, elt_blocking blocking,
                             int32_t calls_limit);
