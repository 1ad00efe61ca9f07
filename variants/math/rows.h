/* The rows that list an op's kernels. A math file defines FAMILY_NAME_KERNELS(X), with a row
 *
 *     X(OP, algorithm, shape, math, rare, unroll, flags)
 *
 * for each algorithm. The build finds that macro, and compiles it for each dtype of the family
 * (see cmake/Kernels.cmake). The shape is a function of math/shapes that applies `math` and `rare`
 * (or NULL) to one step. Without a table an op's last row serves, unless it is a RIVAL.
 *
 * In the family BITS, rows serve several ops or dtypes and their OP is only a name. The file also
 * defines BITS_NAME_CELLS(X), with a row X(OP, DTYPE, name, algorithm, unroll, flags) for each use.
 */
#pragma once

#include "kernel_list.h"
#include "math/step.h"

enum {
    PORTABLE = ELT_VARIANT_PORTABLE,
    FAST = ELT_VARIANT_FAST,
    RIVAL = ELT_VARIANT_RIVAL,
    MOVES_BITS = ELT_VARIANT_MOVES_BITS, /* implied in the family BITS */
    STREAMS = ELT_VARIANT_STREAMS,       /* the loops add this and the next */
    LOOKS_UP = ELT_VARIANT_LOOKS_UP,
    VARIANT_FLAGS = PORTABLE | FAST | RIVAL | MOVES_BITS | STREAMS | LOOKS_UP,

    /* bf16 and f16 also get variants that look the row's results up; see lookup.h. */
    TABULATED = 1 << 16,
    /* Ties of bf16 go toward zero, which saves two instructions a vector. */
    QUICK_ROUNDING = 1 << 17,
    /* Its results are the same with ties to even, which on a GPU is the quicker way. */
    EITHER_ROUNDING = 1 << 18,
    /* On AVX-512, f32 and f64 get one more loop, which is unrolled twice as far. It is for math
     * that waits on its own results, and has registers to spare. */
    DEEP = 1 << 19
};

#if LANES_EXTENDED
#define IF_EXTENDED(rows) rows
#define UNLESS_EXTENDED(rows)
#else
#define IF_EXTENDED(rows)
#define UNLESS_EXTENDED(rows) rows
#endif

#if IS_NARROW
#include "math/shapes/halves.h"

/* Computing in f32 and then rounding to 16 bits misses a few results that lie very near a tie.
 * tools/generate-exceptions lists those of an op's PORTABLE row, and each is moved by one place. */
#define MEND_EXCEPTION(mask, input, places) \
    output.out.reg[0] = halves_moved(output.out.reg[0], in.a.reg[0], mask, input, places);
#define IF_NARROW(...) __VA_ARGS__
#else
#define IF_NARROW(...)
#endif

#define JOIN_EXPANDED(a, b) a##_##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#define DEFINE_STEP(name, op, shape, math, rare, flags)                   \
    LANE_FN step_output name(step_input in) {                             \
        in.quick_rounding = ((flags)&QUICK_ROUNDING) != 0;                \
        step_output output = shape(in, math, rare);                       \
        IF_NARROW(if ((flags)&PORTABLE){EXCEPTIONS_##op(MEND_EXCEPTION)}) \
        return output;                                                    \
    }
