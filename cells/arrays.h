/* Arrays and params to time a cell on. Inputs are the same in every run, uniform in their
 * typical ranges, and not zeros, which many kernels and memory systems take a short cut on. */
#pragma once

#include "runtime/arrays/kernel.h"

enum { MOST_TOTALS = 1 << 16 }; /* that the output of a sum and its kin has room for */

typedef struct {
    elt_op op;
    elt_dtype dtype;
    elt_signature signature;
    size_t capacity; /* elements in each array */
    elt_arrays x;    /* aligned to a cache line; the params also suit elt_apply */

    void *memory;
    size_t memory_bytes;
} bench_arrays;

/* `w` is zeroed or was prepared before: its memory is used again if it is large enough, which
 * saves the page faults. Fails, with the reason in elt_last_error(), if memory runs out. */
elt_status arrays_prepare(bench_arrays *w, elt_op op, elt_dtype dtype, size_t capacity);
void arrays_free(bench_arrays *w);

/* The bytes read and written for each element. */
size_t arrays_element_bytes(elt_op op, elt_dtype dtype);
