#include "cuda/launch.h"

#include <string.h>

#include "cuda/device.h"

enum { MAX_GRID_BLOCKS = INT32_MAX };

static const uint32_t dtype_bytes[] = {
    [ELT_BF16] = 2,  [ELT_F16] = 2,  [ELT_F32] = 4, [ELT_F64] = 8, [ELT_C64] = 8,
    [ELT_C128] = 16, [ELT_BOOL] = 1, [ELT_I8] = 1,  [ELT_I16] = 2, [ELT_I32] = 4,
    [ELT_I64] = 8,   [ELT_U8] = 1,   [ELT_U16] = 2, [ELT_U32] = 4, [ELT_U64] = 8};

typedef enum { FORM_MAP, FORM_PART, FORM_LIFT, FORM_BINARY, FORM_FILL, FORM_REPLACE } op_form;

#define FORM_OF(ID, name, form, ...) [ELT_OP_##ID] = FORM_##form,
static const op_form forms[] = {ELT_OPS(FORM_OF)};

static int input_count(op_form form) { return form == FORM_FILL ? 0 : form == FORM_BINARY ? 2 : 1; }

static elt_dtype result_dtype(op_form form, elt_dtype dtype) {
    if (form == FORM_PART)
        return dtype == ELT_C64 ? ELT_F32 : dtype == ELT_C128 ? ELT_F64 : dtype;
    if (form == FORM_LIFT)
        return dtype == ELT_F64 || dtype == ELT_C128 ? ELT_C128 : ELT_C64;
    return dtype;
}

/* False for a plugin's dtype, whose conversions are host code. */
static bool describe_array(elt_input given, elt_dtype kernel_dtype, kernel_array *array) {
    if (given.dtype > ELT_U64)
        return false;
    const uint32_t bytes = dtype_bytes[given.dtype];
    *array =
        (kernel_array){.data = (char *)given.data,
                       .byte_stride = (int64_t)((uint64_t)given.stride * bytes),
                       .dtype = given.dtype,
                       .kernel_dtype = kernel_dtype,
                       .bytes = bytes,
                       .plain = given.dtype == kernel_dtype && (uintptr_t)given.data % bytes == 0};
    return true;
}

static bool describe_arrays(const cell_kernels *kernels, const elt_call *call, kernel_args *args) {
    const op_form form = forms[kernels->op];
    const elt_input out = {call->out.data, call->out.dtype, call->out.stride};
    bool known = describe_array(out, result_dtype(form, kernels->dtype), &args->out);
    for (int i = 0; i < input_count(form); i++)
        known &= describe_array(call->in[i], kernels->dtype, &args->in[i]);
    return known;
}

static bool has_vectors_after(const kernel_array *array, uint64_t head) {
    return !array->data || (array->plain && array->byte_stride == array->bytes &&
                            ((uintptr_t)array->data + head * array->bytes) % VECTOR_BYTES == 0);
}

/* Splits the arrays into a head, packets and a tail, unless their layout rules packets out. */
static bool find_packets(kernel_args *args) {
    const kernel_array *in = &args->in[0], *out = &args->out;
    const kernel_array *narrower = in->data && in->bytes < out->bytes ? in : out;
    const uint64_t elements = VECTOR_BYTES / narrower->bytes;
    const uint64_t head = -(uintptr_t)narrower->data % VECTOR_BYTES / narrower->bytes;
    if (args->n < head + elements || !has_vectors_after(in, head) ||
        !has_vectors_after(&args->in[1], head) || !has_vectors_after(out, head))
        return false;
    args->head = head;
    args->packets = (args->n - head) / elements;
    return true;
}

elt_status launch(const cell_kernels *kernels, launch_shape shape, const elt_call *call,
                  const void *params) {
    kernel_args args = {.n = call->n};
    if (!describe_arrays(kernels, call, &args))
        return device_fail(ELT_ERROR_UNSUPPORTED, "a plugin's dtype cannot be cast on a GPU");
    if (forms[kernels->op] == FORM_FILL)
        memcpy(&args.params, params, dtype_bytes[kernels->dtype]);
    if (forms[kernels->op] == FORM_REPLACE)
        args.params.replacements = *(const elt_nan_to_num_params *)params;

    const bool vectorised = shape.vectorised && find_packets(&args);
    const uint64_t items = vectorised ? args.packets : args.n;
    const uint64_t blocks = (items - 1) / ((uint64_t)shape.block_threads * shape.per_thread) + 1;
    const dim3 grid = {blocks < MAX_GRID_BLOCKS ? (unsigned)blocks : MAX_GRID_BLOCKS, 1, 1};
    const kernel_entry kernel = vectorised ? kernels->vector : kernels->gridstride;
    return device_check(cudaLaunchKernel((const void *)kernel, grid,
                                         (dim3){shape.block_threads, 1, 1}, (void *[]){&args}, 0,
                                         call->stream),
                        "the launch");
}
