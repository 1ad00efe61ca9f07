/* The reductions' variants. Their kernels take one contiguous row, so that whatever checks, times
 * or names the variants of an op does so for these too. */
#pragma once

#include "runtime/registry/registry.h"
#include "variants/reduce/reducer.h"

extern const elt_plugin elt_reduction_variants;

/* A flag of built-in variants alone. It lays rows across its lanes, wherever they lie in memory. */
enum { ELT_VARIANT_TURNS_ROWS = 1 << 28 };

/* The real dtype that a cell's kernels work in. */
elt_dtype elt_lane_dtype(elt_dtype dtype);

const elt_reducer *elt_reducer_of(const elt_variant *v);
