/* What passes between the module's host code and its kernels. */
#pragma once

#include <stdbool.h>

#include "cuda/module.h"

enum {
    MAX_BLOCK_THREADS = 512,
    VECTOR_BYTES = 16,
    PACKET_BYTES = 64,
    /* A packet is the elements that fill one vector of the narrowest operand, or PACKET_BYTES of
     * the widest if those are fewer. Each thread of the vector kernel starts to load this many
     * before it computes any. */
    PACKETS_IN_FLIGHT = 2
};

#define PACKET_ELEMENTS(narrowest, widest)                                             \
    (VECTOR_BYTES / (narrowest) < PACKET_BYTES / (widest) ? VECTOR_BYTES / (narrowest) \
                                                          : PACKET_BYTES / (widest))

typedef struct {
    elt_dtype id;
    uint16_t bytes;
    bool is_integer; /* or bool */
} kernel_dtype;

typedef struct {
    char *data;
    int64_t byte_stride;
    kernel_dtype stored, computed; /* in memory, and what the math takes or gives */
    bool plain; /* the two dtypes are the same, and elements are aligned to their size */
} kernel_array;

/* Where one packet lies in each operand. */
typedef struct {
    char *in[ELT_MAX_INPUTS], *out[ELT_MAX_OUTPUTS];
} packet_place;

/* A GPU cannot divide integers. An index under 2^31, times `multiplier` and shifted right by
 * `shift`, is its quotient by `size`. */
typedef struct {
    uint32_t size, multiplier, shift;
    int64_t in[ELT_MAX_INPUTS], out[ELT_MAX_OUTPUTS]; /* strides, in bytes */
} packet_axis;

typedef struct {
    uint64_t head, count; /* the elements before the first packet, and the packets */
    packet_place first;
    int axis_count; /* 0 if each operand's packets follow one another */
    packet_axis axes[1 + ELT_MAX_OUTER_AXES];
} packet_plan;

typedef struct {
    uint64_t n, row;      /* elements in all, and in each row of the outer axes */
    elt_outer_axes outer; /* for the grid-stride kernel */
    kernel_array in[ELT_MAX_INPUTS], out[ELT_MAX_OUTPUTS];
    packet_plan packets; /* for the vector kernel */
    union {
        elt_params named;
        elt_c128 element;
    } params;
} kernel_args;

typedef void (*kernel_entry)(kernel_args args);

/* The kernels of one op and dtype. Both are NULL if the algorithm is not built for CUDA. */
typedef struct {
    elt_op op;
    elt_dtype dtype;
    const char *algorithm;
    kernel_entry gridstride, vector;
} cell_kernels;

typedef struct {
    const cell_kernels *cells;
    size_t count;
    uint32_t revision;
} cuda_kernel_list;
