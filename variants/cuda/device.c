#include "cuda/device.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

static _Thread_local char message[256];
static _Thread_local bool message_is_new;

elt_status device_fail(elt_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    message_is_new = true;
    return status;
}

elt_status device_check(cudaError_t error, const char *doing) {
    if (error == cudaSuccess)
        return ELT_OK;
    return device_fail(ELT_ERROR_DEVICE, "%s failed: %s%s", doing, cudaGetErrorString(error),
                       error == cudaErrorNoKernelImageForDevice
                           ? "; add this GPU to CMAKE_CUDA_ARCHITECTURES and build again"
                           : "");
}

const char *device_take_error(void) {
    const char *taken = message_is_new ? message : NULL;
    message_is_new = false;
    return taken;
}

static elt_status check_present(int32_t index) {
    int count = 0, driver = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaErrorInsufficientDriver && cudaDriverGetVersion(&driver) == cudaSuccess)
        return driver == 0
                   ? device_fail(ELT_ERROR_DEVICE, "no NVIDIA driver is installed")
                   : device_fail(ELT_ERROR_DEVICE,
                                 "the NVIDIA driver is for CUDA %d, and the module needs %d",
                                 driver / 1000, CUDART_VERSION / 1000);
    if (error != cudaSuccess && error != cudaErrorNoDevice)
        return device_check(error, "starting CUDA");
    if (index < 0 || index >= count)
        return device_fail(ELT_ERROR_DEVICE, "there is no CUDA device %d; the driver sees %d",
                           index, count);
    return ELT_OK;
}

elt_status device_describe(int32_t index, elt_gpu *gpu) {
    struct cudaDeviceProp properties;
    if (check_present(index) != ELT_OK ||
        device_check(cudaGetDeviceProperties(&properties, index), "describing the device"))
        return ELT_ERROR_DEVICE;
    *gpu = (elt_gpu){.l2_bytes = (size_t)properties.l2CacheSize,
                     .memory_bytes = properties.totalGlobalMem};
    snprintf(gpu->model, sizeof gpu->model, "%.63s", properties.name);
    return ELT_OK;
}

elt_status device_current(int32_t *index) {
    return device_check(cudaGetDevice(index), "asking for the current device");
}

/* The driver's cuCtxGetCurrent and cuCtxSetCurrent. Going back by cudaSetDevice would create a
 * context on GPU 0 for a thread that had none. */
static int (*get_context)(void **context), (*set_context)(void *context);

/* Toolkits before 12.5 can ask only for their own version, which for these two is the same. */
static void find_driver_call(const char *name, void **call) {
#if CUDART_VERSION >= 12050
    enum { SINCE = 4000 }; /* the version of CUDA whose signatures these are */
    cudaGetDriverEntryPointByVersion(name, call, SINCE, cudaEnableDefault, NULL);
#else
    cudaGetDriverEntryPoint(name, call, cudaEnableDefault, NULL);
#endif
}

static void find_context_calls(void) {
    find_driver_call("cuCtxGetCurrent", (void **)&get_context);
    find_driver_call("cuCtxSetCurrent", (void **)&set_context);
}

elt_status device_enter(int32_t index, elt_gpu_binding *before) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_context_calls);
    *before = (elt_gpu_binding){NULL, false};
    if (!get_context || !set_context || get_context(&before->context) != 0)
        return device_fail(ELT_ERROR_DEVICE, "the driver does not give the current context");
    int32_t current;
    if (before->context && cudaGetDevice(&current) == cudaSuccess && current == index)
        return ELT_OK;
    const elt_status status = device_check(cudaSetDevice(index), "starting the device");
    before->was_changed = status == ELT_OK;
    return status;
}

void device_leave(elt_gpu_binding before) {
    if (before.was_changed)
        set_context(before.context);
}

elt_status device_allocate(size_t bytes, void **memory) {
    return device_check(cudaMalloc(memory, bytes), "allocating device memory");
}

void device_release(void *memory) { cudaFree(memory); }

elt_status device_copy(void *to, const void *from, size_t bytes) {
    return device_check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "a copy");
}

elt_status device_queue_copy(void *to, const void *from, size_t bytes, void *stream) {
    return device_check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "a copy");
}
