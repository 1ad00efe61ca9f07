/* From a call to a launch. */
#pragma once

#include "cuda/kernels.h"

typedef struct {
    bool vectorised; /* where the arrays allow it */
    unsigned block_threads;
    unsigned per_thread; /* elements, or packets if vectorised; it sets the size of the grid */
} launch_shape;

/* Queues the call on its stream. `params` are as a kernel gets them. */
elt_status launch(const cell_kernels *kernels, launch_shape shape, const elt_call *call,
                  const void *params);
