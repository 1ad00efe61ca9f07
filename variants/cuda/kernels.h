/* What passes between the module's host code and its kernels. */
#pragma once

#include <stdbool.h>

#include "elemtune/plugin.h"

enum {
    MAX_BLOCK_THREADS = 512,
    VECTOR_BYTES = 16,
    /* A packet is the elements that fill one vector of the narrower of input and output. Each
     * thread of the vector kernel starts to load this many before it computes any. */
    PACKETS_IN_FLIGHT = 2
};

typedef struct {
    char *data;
    int64_t byte_stride;
    elt_dtype dtype;        /* in memory */
    elt_dtype kernel_dtype; /* what the math takes or gives */
    uint32_t bytes;         /* of an element in memory */
    bool plain; /* the two dtypes are the same, and elements are aligned to their size */
} kernel_array;

typedef struct {
    uint64_t n;
    kernel_array in[2], out;
    uint64_t head, packets; /* for the vector kernel: the elements before its packets, and those */
    union {
        elt_nan_to_num_params replacements;
        elt_c128 element;
    } params;
} kernel_args;

typedef void (*kernel_entry)(kernel_args args);

/* The kernels of one op and dtype. Both are NULL if the algorithm is not built for CUDA. */
typedef struct {
    elt_op op;
    elt_dtype dtype;
    const char *algorithm;
    uint32_t revision;
    kernel_entry gridstride, vector;
} cell_kernels;

typedef struct {
    const cell_kernels *cells;
    size_t count;
} cuda_kernel_list;
