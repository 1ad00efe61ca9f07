/* Joins nvcc's own objects to the emulator. As they load, they tell the CUDA runtime the name of
 * each kernel; a launch then interprets the PTX of that name, from the file that EMULATED_PTX
 * names. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graph.h"
#include "program.h"

symbol thread_index = {.name = "%tid.x"}, block_size = {.name = "%ntid.x"},
       block_index = {.name = "%ctaid.x"}, grid_size = {.name = "%nctaid.x"};

typedef struct registration {
    kernel_entry kernel;
    const char *name;
    const struct registration *earlier;
} registration;

static const registration *latest;

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("PTX interpreter: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(2);
}

static const function *function_of(kernel_entry kernel) {
    static kernel_entry known;
    static const function *found;
    if (!known)
        read_ptx(getenv("EMULATED_PTX"));
    if (kernel != known) {
        const registration *r = latest;
        while (r->kernel != kernel)
            r = r->earlier;
        found = find_kernel(r->name);
        known = kernel;
    }
    return found;
}

void run_thread(const operation *launch) {
    const function *f = function_of(launch->kernel);
    if (f->parameters[0]->bytes != sizeof launch->args)
        give_up("%s takes arguments of another size than the host gives", f->name);
    memcpy(pointer(f->parameters[0]->value), &launch->args, sizeof launch->args);
    thread_index.value = threadIdx.x;
    block_size.value = blockDim.x;
    block_index.value = blockIdx.x;
    grid_size.value = gridDim.x;
    execute(f);
}

/* What nvcc's objects call, as the toolkit's crt/host_runtime.h declares it, less the arguments
 * that are not needed. */
void __cudaRegisterFunction(void **file, kernel_entry kernel, const char *name) {
    (void)file;
    registration *r = malloc(sizeof *r);
    *r = (registration){kernel, name, latest};
    latest = r;
}

void *__cudaRegisterFatBinary(void *file) { return file; }
void __cudaRegisterFatBinaryEnd(void) {}
void __cudaRegisterVar(void) {}
void __cudaUnregisterFatBinary(void) {}

/* Only a launch with <<< >>> reaches these, and the module has none. */
void __cudaPopCallConfiguration(void) { abort(); }
void __cudaGetKernel(void) { abort(); }
void __cudaLaunchKernel(void) { abort(); }
