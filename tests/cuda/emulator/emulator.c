/* Two GPUs that are really the host: a launch calls the kernel for each thread of the grid in turn,
 * and device memory is the heap, so the sanitizers see every access. */
#include "emulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cuda/kernels.h"
#include "position.h"

__thread dim3 threadIdx, blockIdx, blockDim, gridDim;
_Atomic size_t emulated_blocking_calls;

static _Thread_local int current_device;

static bool has_fault(const char *name) {
    const char *fault = getenv("EMULATED_FAULT");
    return fault && strcmp(fault, name) == 0;
}

const char *cudaGetErrorString(cudaError_t error) {
    return error == cudaErrorMemoryAllocation         ? "out of memory"
           : error == cudaErrorNoKernelImageForDevice ? "no kernel image"
                                                      : "an emulated error";
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = has_fault("driver") ? 0 : has_fault("old-driver") ? 11000 : CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    if (has_fault("driver") || has_fault("old-driver"))
        return cudaErrorInsufficientDriver;
    *count = has_fault("device") ? 0 : 2;
    return *count ? cudaSuccess : cudaErrorNoDevice;
}

/* No real GPU has such a name, so no emulated timing can steer one. */
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    *properties = (struct cudaDeviceProp){.totalGlobalMem = 1 << 30, .l2CacheSize = 32 << 10};
    snprintf(properties->name, sizeof properties->name, "Emulated GPU %c", 'A' + device);
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = current_device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    current_device = device;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    emulated_blocking_calls++;
    return has_fault("memory") || posix_memalign(memory, 256, bytes) ? cudaErrorMemoryAllocation
                                                                     : cudaSuccess;
}

cudaError_t cudaFree(void *memory) {
    emulated_blocking_calls++;
    free(memory);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    (void)kind;
    emulated_blocking_calls++;
    memcpy(to, from, bytes);
    return cudaSuccess;
}

struct emulated_event {
    double ms;
};

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    *event = malloc(sizeof **event);
    return *event ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    free(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    (void)stream;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->ms = (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    (void)event;
    emulated_blocking_calls++;
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    *ms = (float)(stop->ms - start->ms);
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    (void)shared_bytes;
    if (has_fault("image"))
        return cudaErrorNoKernelImageForDevice;
    if (grid.x == 0 || grid.x > INT32_MAX || block.x == 0 || block.x > MAX_BLOCK_THREADS)
        return cudaErrorInvalidConfiguration;
    const kernel_args *args = arguments[0];
    emulated_stream *seen = stream;
    if (seen)
        *seen = (emulated_stream){seen->capturing, seen->launches + 1, current_device, grid.x,
                                  block.x,         args->packets};
    if (seen && seen->capturing)
        return cudaSuccess;

    gridDim = grid;
    blockDim = block;
    /* Backwards, as a kernel must not count on any order. */
    for (blockIdx.x = grid.x; blockIdx.x-- > 0;)
        for (threadIdx.x = block.x; threadIdx.x-- > 0;)
            ((kernel_entry)kernel)(*args);
    return cudaSuccess;
}
