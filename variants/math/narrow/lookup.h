/* CPU variants that read a 16-bit op's result from a table of all 65,536. emit.h includes this for
 * a list that defines TABULATED, with rows X(OP, algorithm) that name unrolled rows of KERNELS.
 *
 * That row's kernel fills the table, and serves until it is full, so no thread ever waits. The
 * tables are static, and take no memory until they are filled. */
#pragma once

#include <stdatomic.h>

enum {
    TABLE_ENTRIES = 1 << 16,
    SHORT_ARRAY = 256 /* calls on fewer elements never lead to a table being filled */
};

typedef struct {
    atomic_bool full;
    atomic_size_t demand; /* elements asked for before it was full */
    uint16_t results[TABLE_ENTRIES + 1];
} result_table;

/* A thread that flushes subnormals or rounds otherwise must not fill a table that all will read. */
static bool arithmetic_is_default(void) {
    const volatile float one = 1, least = FLT_MIN;
    const volatile float subnormal = least / 2;
    return subnormal * 2 == least && one + 0x1p-25f == one && one - 0x1p-26f == one;
}

/* Filling costs about as much as computing TABLE_ENTRIES elements. It falls to the one call that
 * takes the demand that far. */
static bool is_turn_to_fill(result_table *table, size_t n) {
    if (n < SHORT_ARRAY || !arithmetic_is_default())
        return false;
    const size_t before = atomic_fetch_add_explicit(&table->demand, n, memory_order_relaxed);
    return before < TABLE_ENTRIES && before + n >= TABLE_ENTRIES;
}

static elt_status look_up(result_table *table, elt_kernel arithmetic, elt_kernel reader, span s) {
    if (!atomic_load_explicit(&table->full, memory_order_acquire)) {
        if (!is_turn_to_fill(table, s.n))
            return arithmetic(s.n, s.a, NULL, s.out, NULL, NULL);
        for (int i = 0; i < TABLE_ENTRIES; i++)
            table->results[i] = (uint16_t)i;
        arithmetic(TABLE_ENTRIES, table->results, NULL, table->results, NULL, NULL);
        atomic_store_explicit(&table->full, true, memory_order_release);
    }
    return reader(s.n, s.a, NULL, s.out, table->results, NULL);
}

/* ---- Readers, which all ops share. Their params are the results. ---- */

static inline step_output gather_step(step_input in) {
    step_output output = empty_output();
    output.out.reg[0] = b_gather_16(in.params, in.a.reg[0]);
    return output;
}

static inline elt_status load_each(span s) {
    const uint16_t *results = s.params, *x = (const uint16_t *)s.a;
    uint16_t *y = (uint16_t *)s.out;
    _Pragma("GCC unroll 8") for (size_t i = 0; i < s.n; i++) y[i] = results[x[i]];
    return ELT_OK;
}

KERNEL(read_by_loads, load_each(s))
KERNEL(read_by_gather, loop_plain(unary_layout(), gather_step, s, NULL))
KERNEL(read_by_stream, loop_unrolled(unary_layout(), gather_step, s, 2, true, read_by_gather, NULL))

#define DEFINE_LOOKUP(op, algorithm, reader)                                                      \
    static elt_status op##_lookup_##reader(size_t n, const void *a, const void *b, void *out,     \
                                           const void *params, const elt_context *context) {      \
        return (void)context, look_up(&op##_table, op##_##algorithm##_unrolled, read_by_##reader, \
                                      (span){n, a, b, out, params});                              \
    }

#define DEFINE_LOOKUPS(op, algorithm)    \
    static result_table op##_table;      \
    DEFINE_LOOKUP(op, algorithm, loads)  \
    DEFINE_LOOKUP(op, algorithm, gather) \
    DEFINE_LOOKUP(op, algorithm, stream)

#define LIST_LOOKUP(op, loop, reader) \
    VARIANT(ELT_OP_##op, CODEC_DTYPE, "lookup", loop, op##_lookup_##reader, RIVAL, 0)

#define LIST_LOOKUPS(op, algorithm)   \
    LIST_LOOKUP(op, "loads", loads)   \
    LIST_LOOKUP(op, "gather", gather) \
    LIST_LOOKUP(op, "gather-stream", stream)

TABULATED(DEFINE_LOOKUPS)
