/* The vector functions of mvec/, dressed as variants of their ops, so that the same checks judge
 * them. Each has its algorithm's name, and so must give the bits of the kernels that share it. */
#pragma once

#include "runtime/registry/registry.h"

enum { MAX_VECTOR_VARIANTS = 16 };

/* Lists those of a cell that this CPU runs, and returns their number. They are named for their
 * library and class, as in "mvec-d" and "loops-scalar". One whose name ends in "-flushed" runs with
 * subnormal numbers flushed to zero. With `each_code_once`, a class that only calls another's code
 * is left out. */
size_t vector_variants(elt_op op, elt_dtype dtype, bool each_code_once,
                       const elt_variant *found[MAX_VECTOR_VARIANTS]);
