/* What the CUDA module offers besides its variants. This is private: the runtime takes only a
 * module of its own version. Kernels and memory belong to the thread's current device. */
#pragma once

#include "elemtune/plugin.h"

#define ELT_CUDA_MODULE_VERSION \
    (ELT_VERSION_MAJOR * 1000000 + ELT_VERSION_MINOR * 1000 + ELT_VERSION_PATCH)

typedef struct {
    char model[64];
    size_t l2_bytes, memory_bytes;
} elt_gpu;

typedef struct {
    uint32_t version;

    /* Why this thread's latest function or kernel failed, or NULL. Reading it clears it. */
    const char *(*take_error)(void);

    elt_status (*describe)(int32_t index, elt_gpu *gpu);

    elt_status (*current)(int32_t *index);
    elt_status (*make_current)(int32_t index);

    /* These use the default stream. */
    elt_status (*allocate)(size_t bytes, void **memory);
    void (*release)(void *memory);
    elt_status (*copy)(void *to, const void *from, size_t bytes);
    elt_status (*time)(elt_status (*launch)(void *state), void *state, double *ns);
} elt_cuda_module;

ELT_API extern const elt_cuda_module elt_cuda_entry;
