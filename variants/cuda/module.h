/* What the CUDA module offers besides its variants. This is private: the runtime takes only a
 * module of its own version. Kernels and memory belong to the thread's current device. */
#pragma once

#include <stdbool.h>

#include "elemtune/plugin.h"

#define ELT_CUDA_MODULE_VERSION \
    (ELT_VERSION_MAJOR * 1000000 + ELT_VERSION_MINOR * 1000 + ELT_VERSION_PATCH)

typedef struct {
    char model[64];
    size_t l2_bytes, memory_bytes;
} elt_gpu;

/* Axes of a call beyond its own, so that one launch covers a sliced tensor. */
enum { ELT_MAX_OUTER_AXES = 4 };
typedef struct {
    int count;
    struct {
        uint64_t size;
        int64_t in[ELT_MAX_INPUTS], out[ELT_MAX_OUTPUTS]; /* strides, in elements */
    } axes[ELT_MAX_OUTER_AXES];
} elt_outer_axes;

/* What a thread had made current, which may be nothing. */
typedef struct {
    void *context;
    bool was_changed;
} elt_gpu_binding;

typedef struct {
    uint32_t version;

    /* Why this thread's latest function or kernel failed, or NULL. Reading it clears it. */
    const char *(*take_error)(void);

    elt_status (*describe)(int32_t index, elt_gpu *gpu);

    elt_status (*current)(int32_t *index);
    elt_status (*enter)(int32_t index, elt_gpu_binding *before);
    void (*leave)(elt_gpu_binding before);

    /* Whether the current device has code for our kernels. */
    elt_status (*check_image)(void);

    /* Runs a built-in variant's cell on every row of the axes. */
    elt_status (*launch_rows)(const elt_variant_def *variant, const elt_call *call,
                              const void *params, const elt_outer_axes *outer);

    /* These use the default stream, and wait. */
    elt_status (*allocate)(size_t bytes, void **memory);
    void (*release)(void *memory);
    elt_status (*copy)(void *to, const void *from, size_t bytes);

    elt_status (*queue_copy)(void *to, const void *from, size_t bytes, void *stream);

    /* The time on the GPU of what `queue` puts on the stream, without the host's share. */
    elt_status (*time)(elt_status (*queue)(void *state, void *stream), void *state, double *ns);
    /* For work that cannot be captured: the time between two events on the default stream, which
     * waits for every stream that was not made non-blocking. */
    elt_status (*start_clock)(void);
    elt_status (*stop_clock)(double *ns);
} elt_cuda_module;

ELT_API extern const elt_cuda_module elt_cuda_entry;
