/* Tensors in any layout, and their elements in C order. */
#pragma once

#include <dlpack/dlpack.h>
#include <stdlib.h>

#include "elemtune/dlpack.h"
#include "support/memory.h"
#include "support/random.h"
#include "tests/runtime/support.h"
#include "verify/subject.h"

enum { MOST_RANK = 4 };

/* It points into itself. */
typedef struct {
    DLManagedTensor managed;
    int64_t shape[MOST_RANK], strides[MOST_RANK];
    elt_dtype dtype;
    size_t count, bytes;
    char *memory;
} view;

/* With a source, it is permuted, padded, reversed or misaligned now and then. */
static inline void make_view(view *v, elt_dtype dtype, int rank, const int64_t *shape,
                             random_source *source) {
    *v = (view){.dtype = dtype, .count = 1, .bytes = elt_dtype_info(dtype)->bytes};
    size_t order[MOST_RANK];
    for (int i = 0; i < rank; i++)
        order[i] = rank - 1 - i;
    if (source && random_below(source, 2))
        random_shuffle(source, order, rank);
    const bool is_odd = source && random_below(source, 2);
    int64_t stride = is_odd && !random_below(source, 3) ? 2 : 1, first = 0;
    for (int i = 0; i < rank; i++) {
        const int64_t size = v->shape[order[i]] = shape[order[i]];
        const bool reverses = is_odd && size > 0 && !random_below(source, 4);
        v->strides[order[i]] = reverses ? -stride : stride;
        first += reverses ? (size - 1) * stride : 0;
        stride *= size + (is_odd && random_below(source, 2));
        v->count *= size;
    }
    v->memory = allocate(stride * v->bytes + 1, 1);
    const uint8_t code = dtype == ELT_BF16 ? kDLBfloat : dtype >= ELT_C64 ? kDLComplex : kDLFloat;
    v->managed.dl_tensor =
        (DLTensor){v->memory + first * v->bytes + (is_odd && !random_below(source, 6)),
                   {kDLCPU, 0},
                   rank,
                   {code, (uint8_t)(8 * v->bytes), 1},
                   v->shape,
                   v->strides,
                   0};
}

static inline char *element_of(const view *v, size_t index) {
    char *at = v->managed.dl_tensor.data;
    for (int i = v->managed.dl_tensor.ndim - 1; i >= 0; index /= v->shape[i--])
        at += (int64_t)(index % v->shape[i]) * v->strides[i] * (int64_t)v->bytes;
    return at;
}

static inline void fill_view(const view *v, double centre, random_source *source) {
    for (size_t i = 0; i < v->count; i++) {
        elt_c128 element;
        const elt_wide x = {centre + random_between(source, -9, 9), random_between(source, -9, 9)};
        write_elements(v->dtype, 1, &x, &element);
        memcpy(element_of(v, i), &element, v->bytes);
    }
}

static inline bool have_same_elements(const view *a, const view *b) {
    bool same = a->count == b->count && a->dtype == b->dtype;
    for (size_t i = 0; same && i < a->count; i++)
        same = memcmp(element_of(a, i), element_of(b, i), a->bytes) == 0;
    return same;
}

/* Mostly small, with one side that is long now and then. */
static inline int draw_shape(int64_t *shape, random_source *source) {
    static const int64_t longest[] = {20, 70, 70, 300, 300, 5000};
    const int rank = 1 + (int)random_below(source, MOST_RANK);
    for (int i = 0; i < rank; i++)
        shape[i] = 1 + (int64_t)random_below(source, rank == 2 ? 40 : 5);
    shape[random_below(source, rank)] =
        1 + (int64_t)random_below(source, longest[random_below(source, COUNT_OF(longest))]);
    return rank;
}
