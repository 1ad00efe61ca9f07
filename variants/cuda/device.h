/* The module's calls of the CUDA runtime, apart from launches. */
#pragma once

#include <cuda_runtime_api.h>

#include "cuda/module.h"

/* Both keep a message for device_take_error. */
elt_status device_fail(elt_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
elt_status device_check(cudaError_t error, const char *doing);

/* As in elt_cuda_module. */
const char *device_take_error(void);
elt_status device_describe(int32_t index, elt_gpu *gpu);
elt_status device_current(int32_t *index);
elt_status device_enter(int32_t index, elt_gpu_binding *before);
void device_leave(elt_gpu_binding before);
elt_status device_allocate(size_t bytes, void **memory);
void device_release(void *memory);
elt_status device_copy(void *to, const void *from, size_t bytes);
elt_status device_queue_copy(void *to, const void *from, size_t bytes, void *stream);
elt_status device_time(elt_status (*queue)(void *state, void *stream), void *state, double *ns);
elt_status device_start_clock(void);
elt_status device_stop_clock(double *ns);
