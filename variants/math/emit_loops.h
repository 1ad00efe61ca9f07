/* Turns each row of a kernel list (see emit.h) into a plain, an unrolled and a streaming loop. */
#pragma once

#include "kernel_list.h"
#include "math/loop.h"

/* With its input, such an output overflows most last-level caches. The tuner measures the real
 * crossover. */
#define STREAM_FROM_BYTES ((size_t)16 << 20)

#define IF_UNROLLED_1(...)
#define IF_UNROLLED_2(...) __VA_ARGS__
#define IF_UNROLLED_3(...) __VA_ARGS__
#define IF_UNROLLED_4(...) __VA_ARGS__
#define IF_UNROLLED_6(...) __VA_ARGS__
#define IF_UNROLLED_8(...) __VA_ARGS__

/* `restrict` lets the compiler read and convert the params once, ahead of the loop. */
#define KERNEL(name, body)                                                              \
    static __attribute__((flatten, noinline)) elt_status name(                          \
        size_t n, const void *a, const void *b, void *out, const void *restrict params, \
        const elt_context *context) {                                                   \
        (void)context;                                                                  \
        const span s = {n, a, b, out, params};                                          \
        return body;                                                                    \
    }

#define DEFINE_KERNELS(name, shape, math, rare, unroll)                                        \
    static inline step_output name##_step(step_input in) { return shape(in, math, rare); }     \
    KERNEL(name##_settling, loop_settling(shape##_layout(), name##_step, s))                   \
    KERNEL(name##_plain, loop_plain(shape##_layout(), name##_step, s, name##_settling))        \
    KERNEL(name##_stream, loop_unrolled(shape##_layout(), name##_step, s, unroll, true,        \
                                        name##_plain, name##_settling))                        \
    IF_UNROLLED_##unroll(                                                                      \
        KERNEL(name##_unrolled, loop_unrolled(shape##_layout(), name##_step, s, unroll, false, \
                                              name##_plain, name##_settling)))

#define VARIANT(op, dtype, algorithm, loop, kernel, flags, from) \
    {sizeof(elt_variant_def),                                    \
     op,                                                         \
     dtype,                                                      \
     ISA_NAME "-" algorithm "-" loop,                            \
     algorithm,                                                  \
     ISA_ID,                                                     \
     flags,                                                      \
     kernel,                                                     \
     from,                                                       \
     KERNEL_REVISION},

/* Without a table, arrays shorter than this go straight to the plain loop. */
#define UNROLL_FROM_BYTES(unroll) ((size_t)(unroll)*REGISTER_BYTES)

#define LIST_VARIANTS(op, dtype, algorithm, name, unroll, flags)                            \
    VARIANT(op, dtype, algorithm, "x1", name##_plain, flags, 0)                             \
    IF_UNROLLED_##unroll(VARIANT(op, dtype, algorithm, "x" #unroll, name##_unrolled, flags, \
                                 UNROLL_FROM_BYTES(unroll)))                                \
        VARIANT(op, dtype, algorithm, "x" #unroll "-stream", name##_stream, flags,          \
                STREAM_FROM_BYTES)

#define DEFINE_ROW(op, algorithm, shape, math, rare, unroll, flags) \
    DEFINE_KERNELS(op##_##algorithm, shape, math, rare, unroll)
#define LIST_ROW(op, algorithm, shape, math, rare, unroll, flags) \
    LIST_VARIANTS(ELT_OP_##op, CODEC_DTYPE, #algorithm, op##_##algorithm, unroll, flags)
#define LIST_CELL(op, dtype, name, algorithm, unroll, flags) \
    LIST_VARIANTS(ELT_OP_##op, ELT_##dtype, #algorithm, name##_##algorithm, unroll, flags)

KERNELS(DEFINE_ROW)

#ifdef TABULATED
#include "math/narrow/lookup.h"
#endif

static const elt_variant_def variants[] = {
#ifdef TABULATED
    TABULATED(LIST_LOOKUPS)
#endif
#ifdef CELLS
        CELLS(LIST_CELL)
#else
    KERNELS(LIST_ROW)
#endif
};

const elt_kernel_list KERNEL_LIST = {variants, COUNT_OF(variants)};
