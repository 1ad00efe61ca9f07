/* Turns the rows of KERNELS into variants. A kernel list includes this last. A row is
 *
 *     X(OP, algorithm, shape, math, rare, unroll, flags)
 *
 * The codec defines the shape: a function that applies `math` and `rare` (or NULL) to one step,
 * and shape_layout(). Without a table an op's last row serves, unless it is a RIVAL.
 *
 * Where rows serve several ops or dtypes, their OP is only a name, and the list defines CELLS with
 * a row X(OP, DTYPE, name, algorithm, unroll, flags) for each use. */
#pragma once

#include "elemtune/plugin.h"
#include "math/lanes.h"

enum { PORTABLE = ELT_VARIANT_PORTABLE, FAST = ELT_VARIANT_FAST, RIVAL = ELT_VARIANT_RIVAL };

#if LANES_EXTENDED
#define IF_EXTENDED(rows) rows
#define UNLESS_EXTENDED(rows)
#else
#define IF_EXTENDED(rows)
#define UNLESS_EXTENDED(rows) rows
#endif

#ifdef LANES_ARE_THREADS
#include "cuda/emit.h"
#else
#include "math/emit_loops.h"
#endif
