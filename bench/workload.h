/* Arrays and params to time a cell on. Inputs are the same in every run, uniform in the op's
 * typical range, and not zeros, which many kernels and memory systems take a short cut on. */
#pragma once

#include "runtime/registry.h"

typedef struct {
    elt_op op;
    elt_dtype dtype, result;
    size_t capacity;    /* elements in each array */
    void *a, *b, *out;  /* aligned to a cache line; inputs that the op lacks are NULL */
    const void *params; /* good both for a kernel and for elt_apply */

    void *memory;
    size_t memory_bytes;
} workload;

/* `w` is zeroed or was prepared before: its memory is used again if it is large enough, which
 * saves the page faults. Fails, with the reason in elt_last_error(), if memory runs out. */
elt_status workload_prepare(workload *w, elt_op op, elt_dtype dtype, size_t capacity);
void workload_free(workload *w);

/* The bytes read and written for each element. */
size_t workload_element_bytes(elt_op op, elt_dtype dtype);
