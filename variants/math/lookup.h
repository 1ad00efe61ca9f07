/* CPU variants that read a 16-bit op's result from a table of all 65,536, for a TABULATED row.
 *
 * That row's kernel fills the table, and serves until it is full, so no thread ever waits. The
 * tables are static, and take no memory until they are filled. */
#pragma once

#include <stdatomic.h>

#include "math/kernel.h"
#include "math/shapes/real.h"

enum {
    TABLE_ENTRIES = 1 << 16,
    SHORT_ARRAY = 256 /* calls on fewer elements never lead to a table being filled */
};

typedef struct {
    atomic_bool full;
    atomic_size_t demand; /* elements asked for before it was full */
    uint16_t results[TABLE_ENTRIES + 1];
} result_table;

/* Filling costs about as much as computing TABLE_ENTRIES elements. It falls to the one call that
 * takes the demand that far. */
static inline bool is_turn_to_fill(result_table *table, size_t n) {
    if (n < SHORT_ARRAY)
        return false;
    const size_t before = atomic_fetch_add_explicit(&table->demand, n, memory_order_relaxed);
    return before < TABLE_ENTRIES && before + n >= TABLE_ENTRIES;
}

static inline elt_status look_up(result_table *table, elt_kernel arithmetic, elt_kernel reader,
                                 span s) {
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

/* ---- Readers. Their params are the results. ---- */

LANE_FN step_output gather_step(step_input in) {
    return single_register(b_gather_16(in.params, in.a.reg[0]));
}

static inline elt_status load_each(span s) {
    const uint16_t *results = s.params, *x = (const uint16_t *)s.a;
    uint16_t *y = (uint16_t *)s.out;
    _Pragma("GCC unroll 8") for (size_t i = 0; i < s.n; i++) y[i] = results[x[i]];
    return ELT_OK;
}

KERNEL(read_by_loads, unary_layout(), load_each(s))
KERNEL(read_by_gather, unary_layout(), loop_plain(unary_layout(), gather_step, s, NULL))
KERNEL(read_by_stream, unary_layout(),
       loop_unrolled(unary_layout(), gather_step, s, 2, true, read_by_gather, read_by_gather))

#define DEFINE_LOOKUP(row, reader)            \
    KERNEL(row##_by_##reader, unary_layout(), \
           look_up(&row##_results, row##_unrolled, read_by_##reader, s))

#define DEFINE_LOOKUPS(row)            \
    static result_table row##_results; \
    DEFINE_LOOKUP(row, loads)          \
    DEFINE_LOOKUP(row, gather)         \
    DEFINE_LOOKUP(row, stream)

/* The tuner tries a variant from a quarter of this, so never on calls that would not fill it. */
#define LOOKUP_FROM_BYTES (sizeof(uint16_t) * SHORT_ARRAY * 4)

#define LIST_LOOKUP(wanted, op, loop, kernel, flags, from)                                        \
    VARIANT(wanted, ELT_OP_##op, CODEC_DTYPE, "lookup", loop, kernel, RIVAL | LOOKS_UP | (flags), \
            from)

#define LIST_LOOKUPS(wanted, op, row)                                        \
    LIST_LOOKUP(wanted, op, "loads", row##_by_loads, 0, LOOKUP_FROM_BYTES)   \
    LIST_LOOKUP(wanted, op, "gather", row##_by_gather, 0, LOOKUP_FROM_BYTES) \
    LIST_LOOKUP(wanted, op, "gather-stream", row##_by_stream, STREAMS, STREAM_FROM_BYTES)
