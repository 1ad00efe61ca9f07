/* Turns each row of a math file (see rows.h) into a plain, an unrolled and a streaming loop. */
#pragma once

#include "math/kernel.h"

#if IS_NARROW
#include "math/lookup.h"
#endif

/* With its input, such an output overflows most last-level caches. The tuner measures the real
 * crossover. */
#define STREAM_FROM_BYTES ((size_t)16 << 20)

/* Without a table, arrays shorter than this go straight to the plain loop. */
#define UNROLL_FROM_BYTES(unroll) ((size_t)(unroll)*REGISTER_BYTES)

#define IF_UNROLLED_1(...)
#define IF_UNROLLED_2(...) __VA_ARGS__
#define IF_UNROLLED_3(...) __VA_ARGS__
#define IF_UNROLLED_4(...) __VA_ARGS__
#define IF_UNROLLED_6(...) __VA_ARGS__
#define IF_UNROLLED_8(...) __VA_ARGS__

#define TWICE_1 "x2"
#define TWICE_2 "x4"
#define TWICE_3 "x6"
#define TWICE_4 "x8"
#define TWICE_6 "x12"
#define TWICE_8 "x16"
#define IS_DEEP(flags) (((flags)&DEEP) && LANES_EXTENDED && !IS_NARROW)

#define DEFINE_LOOPS(name, layout, unroll)                                                      \
    KERNEL(name##_settling, layout, loop_settling(layout, name##_step, s))                      \
    KERNEL(name##_plain, layout, loop_plain(layout, name##_step, s, name##_settling))           \
    KERNEL(name##_stream, layout,                                                               \
           loop_unrolled(layout, name##_step, s, unroll, true, name##_plain, name##_settling))  \
    KERNEL(name##_unrolled, layout,                                                             \
           loop_unrolled(layout, name##_step, s, unroll, false, name##_plain, name##_settling)) \
    KERNEL(name##_deep, layout,                                                                 \
           loop_unrolled(layout, name##_step, s, 2 * (unroll), false, name##_unrolled,          \
                         name##_settling))

#define LIST_LOOPS(wanted, op, dtype, algorithm, name, unroll, flags)                          \
    VARIANT(wanted, op, dtype, algorithm, "x1", name##_plain, flags, 0)                        \
    IF_UNROLLED_##unroll(VARIANT(wanted, op, dtype, algorithm, "x" #unroll, name##_unrolled,   \
                                 flags, UNROLL_FROM_BYTES(unroll)))                            \
        VARIANT((wanted) && IS_DEEP(flags), op, dtype, algorithm, TWICE_##unroll, name##_deep, \
                flags, UNROLL_FROM_BYTES(4 * (unroll)))                                        \
            VARIANT(wanted, op, dtype, algorithm, "x" #unroll "-stream", name##_stream,        \
                    (flags) | STREAMS, STREAM_FROM_BYTES)

#define DEFINE_ROW(op, algorithm, shape, math, rare, unroll, flags)    \
    DEFINE_STEP(op##_##algorithm##_step, op, shape, math, rare, flags) \
    DEFINE_LOOPS(op##_##algorithm, shape##_layout(), unroll)           \
    IF_NARROW(DEFINE_LOOKUPS(op##_##algorithm))

#define LIST_ROW_IF(wanted, op, algorithm, unroll, flags)            \
    IF_NARROW(LIST_LOOKUPS((flags)&TABULATED, op, op##_##algorithm)) \
    LIST_LOOPS(wanted, ELT_OP_##op, CODEC_DTYPE, #algorithm, op##_##algorithm, unroll, flags)
#define LIST_ROW(op, algorithm, shape, math, rare, unroll, flags) \
    LIST_ROW_IF(1, op, algorithm, unroll, flags)
#define LIST_CELL(op, dtype, name, algorithm, unroll, flags)                        \
    LIST_LOOPS(1, ELT_OP_##op, ELT_##dtype, #algorithm, name##_##algorithm, unroll, \
               (flags) | MOVES_BITS)

/* The generic path of bf16 and f16 is the PORTABLE row of f32. A step is two vectors of lanes,
 * so two steps at once keep the CPU busy. */
#define DEFINE_GENERIC(op, algorithm, shape, math, rare, unroll, flags) \
    DEFINE_ROW(op, algorithm, shape, math, rare, 2, flags)
#define LIST_GENERIC(op, algorithm, shape, math, rare, unroll, flags) \
    LIST_ROW_IF((flags)&PORTABLE, op, algorithm, 2, flags)

/* What a unit ends with. The build defines ISA_LIST and ISA_REVISION. */
#define EXPORT_LIST(name, revision, ...)                                                      \
    static const elt_variant_def name##_variants[] = {__VA_ARGS__};                           \
    const elt_kernel_list JOIN(ISA_LIST, name) = {name##_variants, COUNT_OF(name##_variants), \
                                                  (revision) ^ ISA_REVISION};

#define EMIT_ROWS(name, revision, ROWS) ROWS(DEFINE_ROW) EXPORT_LIST(name, revision, ROWS(LIST_ROW))
#define EMIT_GENERIC(name, revision, ROWS) \
    ROWS(DEFINE_GENERIC) EXPORT_LIST(name, revision, ROWS(LIST_GENERIC))
#define EMIT_CELLS(name, revision, ROWS, CELLS) \
    ROWS(DEFINE_ROW) EXPORT_LIST(name, revision, CELLS(LIST_CELL))
