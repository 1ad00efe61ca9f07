/* What a test may see of the emulated GPUs. EMULATED_FAULT makes a step fail: driver, old-driver,
 * device, image or memory. */
#pragma once

#include <stddef.h>

/* Pass a pointer to one as the stream. A stream that captures runs nothing. */
typedef struct {
    int capturing;
    int launches;

    /* Of the latest launch. */
    int device;
    unsigned blocks, threads;
    size_t packets; /* 0 unless it was vectorised */
} emulated_stream;

/* What the module has done that a stream's capture would not allow. Find it with dlsym. */
__attribute__((visibility("default"))) extern _Atomic size_t emulated_blocking_calls;
