#include "cuda/launch.h"

#include <string.h>

#include "cuda/device.h"
#include "cuda/packets.h"

enum { MAX_GRID_BLOCKS = INT32_MAX };

#define FLOAT(id, bytes) [ELT_##id] = {ELT_##id, bytes, false}
#define INTEGER(id, bytes) [ELT_##id] = {ELT_##id, bytes, true}
static const kernel_dtype dtypes[] = {
    FLOAT(BF16, 2),  FLOAT(F16, 2),    FLOAT(F32, 4),   FLOAT(F64, 8),   FLOAT(C64, 8),
    FLOAT(C128, 16), INTEGER(BOOL, 1), INTEGER(I8, 1),  INTEGER(I16, 2), INTEGER(I32, 4),
    INTEGER(I64, 8), INTEGER(U8, 1),   INTEGER(U16, 2), INTEGER(U32, 4), INTEGER(U64, 8)};

/* False for a plugin's dtype, whose conversions are host code. */
static bool describe_array(elt_input given, elt_dtype computed, kernel_array *array) {
    if ((size_t)given.dtype >= sizeof dtypes / sizeof *dtypes)
        return false;
    const uint32_t bytes = dtypes[given.dtype].bytes;
    *array = (kernel_array){.data = (char *)given.data,
                            .byte_stride = (int64_t)((uint64_t)given.stride * bytes),
                            .stored = dtypes[given.dtype],
                            .computed = dtypes[computed],
                            .plain = given.dtype == computed && (uintptr_t)given.data % bytes == 0};
    return true;
}

static bool describe_arrays(const elt_signature *signature, const elt_call *call,
                            kernel_args *args) {
    const elt_input inputs[ELT_MAX_INPUTS] = {call->in[0], call->in[1], call->third_in};
    bool known = true;
    for (uint32_t i = 0; i < signature->inputs; i++)
        known &= describe_array(inputs[i], signature->in[i], &args->in[i]);
    for (uint32_t i = 0; i < signature->outputs; i++) {
        const elt_output *out = i ? &call->second_out : &call->out;
        known &= describe_array((elt_input){out->data, out->dtype, out->stride}, signature->out[i],
                                &args->out[i]);
    }
    return known;
}

elt_status launch(const cuda_cell *cell, launch_shape shape, const elt_call *call,
                  const void *params, const elt_outer_axes *outer) {
    kernel_args args = {.n = call->n, .row = call->n};
    if (outer)
        args.outer = *outer;
    for (int a = 0; a < args.outer.count; a++)
        args.n *= args.outer.axes[a].size;
    if (!describe_arrays(&cell->signature, call, &args))
        return device_fail(ELT_ERROR_UNSUPPORTED, "a plugin's dtype cannot be cast on a GPU");
    if (cell->signature.params_bytes > 0)
        memcpy(&args.params, params, cell->signature.params_bytes);

    const bool vectorised = shape.vectorised && find_packets(&cell->signature, &args);
    const uint64_t items = vectorised ? args.packets.count : args.n;
    const uint64_t blocks = (items - 1) / ((uint64_t)shape.block_threads * shape.per_thread) + 1;
    const dim3 grid = {blocks < MAX_GRID_BLOCKS ? (unsigned)blocks : MAX_GRID_BLOCKS, 1, 1};
    const kernel_entry kernel = vectorised ? cell->kernels->vector : cell->kernels->gridstride;
    return device_check(cudaLaunchKernel((const void *)kernel, grid,
                                         (dim3){shape.block_threads, 1, 1}, (void *[]){&args}, 0,
                                         call->stream),
                        "the launch");
}
