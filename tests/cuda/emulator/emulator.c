/* Two GPUs that are really the host. */
#include "emulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "device_memory.h"
#include "graph.h"

_Atomic size_t emulated_blocking_calls, emulated_contexts, emulated_allocations;

/* A context is the address of its device's number. */
static int devices[] = {0, 1};
static _Thread_local int *current_context;
static pid_t starter;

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
    *device = current_context ? *current_context : 0;
    return cudaSuccess;
}

/* As from CUDA 12 on, this creates the context. */
cudaError_t cudaSetDevice(int device) {
    starter = starter ? starter : getpid();
    if (has_fault("context") || starter != getpid())
        return has_fault("context") ? cudaErrorDevicesUnavailable : cudaErrorInitializationError;
    const char *log = getenv("EMULATED_LOG");
    if (!(emulated_contexts >> device & 1)) {
        FILE *file = log ? fopen(log, "a") : NULL;
        if (file)
            fputs("context\n", file), fclose(file);
        sleep(has_fault("slow-context"));
    }
    emulated_contexts |= 1U << device;
    current_context = &devices[device];
    return cudaSuccess;
}

static int get_context(void **context) { return *context = current_context, 0; }
static int set_context(void *context) { return current_context = context, 0; }

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags, void *status) {
    (void)version, (void)flags, (void)status;
    *function = strcmp(name, "cuCtxGetCurrent") == 0   ? (void *)get_context
                : strcmp(name, "cuCtxSetCurrent") == 0 ? (void *)set_context
                                                       : NULL;
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel) {
    (void)attributes, (void)kernel;
    return has_fault("image") ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    emulated_blocking_calls++;
    if (has_fault("memory") || !(*memory = allocate_device_memory(bytes)))
        return cudaErrorMemoryAllocation;
    emulated_allocations++;
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory) {
    emulated_blocking_calls++;
    emulated_allocations -= memory != NULL;
    free_device_memory(memory);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    (void)kind;
    submit(&(operation){.to = to, .from = from, .bytes = bytes}, stream);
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
        *seen = (emulated_stream){seen->capturing,
                                  seen->launches + 1,
                                  current_context ? *current_context : 0,
                                  grid.x,
                                  block.x,
                                  args->packets.count,
                                  seen->graph};
    submit(&(operation){.kernel = (kernel_entry)kernel, grid, block, *args}, seen);
    if (has_fault("overrun") && args->n == 7)
        args->out[0].data[7 * args->out[0].byte_stride] = 0;
    return cudaSuccess;
}
