#include "runtime/arrays/tensors.h"

#include "runtime/arrays/dlpack_types.h"
#include "runtime/base/error.h"
#include "runtime/registry/registry.h"

/* From later releases of DLPack than the oldest that we build with. */
enum { FLAG_READ_ONLY = 1, FLAG_IS_COPIED = 2 };

typedef const DLManagedTensor *const *tensor_list;

static elt_status read_device(elt_tensors *t, int tensor, DLDevice given) {
    const bool on_gpu = given.device_type == kDLCUDA || given.device_type == kDLCUDAManaged;
    if (!on_gpu && given.device_type != kDLCPU && given.device_type != kDLCUDAHost)
        return elt_fail(ELT_ERROR_UNSUPPORTED,
                        "the %s is on DLPack device type %d, which is neither the CPU nor CUDA",
                        t->roles[tensor], (int)given.device_type);
    const elt_device device = on_gpu ? ELT_DEVICE_CUDA : ELT_DEVICE_CPU;
    const int32_t index = on_gpu ? given.device_id : 0;
    if (tensor != ELT_FIRST_OUTPUT && (device != t->device || index != t->device_index))
        return elt_fail(ELT_ERROR_ARGUMENT, "the %s and the output are on different devices",
                        t->roles[tensor]);
    t->device = device;
    t->device_index = index;
    return ELT_OK;
}

static elt_status read_tensor(elt_tensors *t, int tensor, const DLManagedTensor *managed) {
    if (!managed)
        return elt_fail(ELT_ERROR_ARGUMENT, "the %s is a null pointer", t->roles[tensor]);
    const DLTensor *given = &managed->dl_tensor;
    if (given->ndim < 0 || (given->ndim > 0 && !given->shape))
        return elt_fail(ELT_ERROR_ARGUMENT, "the %s has no shape", t->roles[tensor]);
    const elt_dtype dtype = t->layout.dtypes[tensor] = elt_dtype_of(given->dtype);
    if (!dtype)
        return elt_fail(ELT_ERROR_UNSUPPORTED,
                        "no dtype matches the %s's (DLPack code %d, %d bits, %d lanes)",
                        t->roles[tensor], given->dtype.code, given->dtype.bits, given->dtype.lanes);
    t->layout.data[tensor] = given->data ? (char *)given->data + given->byte_offset : NULL;
    t->layout.bytes[tensor] = elt_dtype_info(dtype)->bytes;
    return read_device(t, tensor, given->device);
}

/* Dimensions pair up from the last, which is number 1. */
static int64_t size_from_last(const DLTensor *t, int number) {
    return number <= t->ndim ? t->shape[t->ndim - number] : 1;
}

static bool have_one_shape(const DLTensor *a, const DLTensor *b) {
    bool same = a->ndim == b->ndim;
    for (int i = 0; same && i < a->ndim; i++)
        same = a->shape[i] == b->shape[i];
    return same;
}

static elt_status check_shapes(const elt_tensors *t, tensor_list given) {
    const DLTensor *out = &given[ELT_FIRST_OUTPUT]->dl_tensor;
    for (int k = ELT_FIRST_OUTPUT + 1; k < t->layout.outputs; k++)
        if (!have_one_shape(out, &given[k]->dl_tensor))
            return elt_fail(ELT_ERROR_ARGUMENT, "the outputs have different shapes");
    for (int k = t->layout.outputs; k < t->layout.tensors; k++) {
        const DLTensor *in = &given[k]->dl_tensor;
        if (in->ndim > out->ndim)
            return elt_fail(ELT_ERROR_ARGUMENT, "the %s has %d dimensions, and the output only %d",
                            t->roles[k], in->ndim, out->ndim);
        for (int i = 1; i <= in->ndim; i++)
            if (size_from_last(in, i) != 1 && size_from_last(in, i) != size_from_last(out, i))
                return elt_fail(ELT_ERROR_ARGUMENT,
                                "the %s's size %lld does not broadcast to the output's %lld, in "
                                "dimension %d",
                                t->roles[k], (long long)size_from_last(in, i),
                                (long long)size_from_last(out, i), out->ndim - i);
    }
    return ELT_OK;
}

static elt_status count_elements(const DLTensor *t, size_t *count) {
    int64_t product = 1;
    bool is_empty = false, overflows = false;
    for (int i = 0; i < t->ndim; i++) {
        if (t->shape[i] < 0)
            return elt_fail(ELT_ERROR_ARGUMENT, "the output's size in dimension %d is negative", i);
        is_empty |= t->shape[i] == 0;
        overflows |= __builtin_mul_overflow(product, t->shape[i], &product);
    }
    *count = (size_t)product;
    return overflows && !is_empty
               ? elt_fail(ELT_ERROR_ARGUMENT, "the output has too many elements to count")
               : ELT_OK;
}

/* A tensor without strides is compact, with its last dimension the fastest. */
static void read_axes(elt_layout *layout, tensor_list given) {
    const DLTensor *out = &given[ELT_FIRST_OUTPUT]->dl_tensor;
    layout->rank = 0;
    for (int i = 1; i <= out->ndim; i++)
        if (size_from_last(out, i) > 1)
            elt_add_axis(layout, size_from_last(out, i));
    for (int k = 0; k < layout->tensors; k++) {
        const DLTensor *t = &given[k]->dl_tensor;
        elt_axis *axis = layout->axes;
        int64_t compact = 1;
        for (int i = 1; i <= out->ndim; compact *= size_from_last(t, i++))
            if (size_from_last(out, i) > 1)
                axis++->strides[k] = size_from_last(t, i) == 1 ? 0
                                     : t->strides              ? t->strides[t->ndim - i]
                                                               : compact;
    }
}

static elt_status check_overlap(const elt_tensors *t, const elt_span spans[], int output,
                                int first_axis) {
    const elt_layout *layout = &t->layout;
    if (elt_may_overlap_itself(layout, output, first_axis))
        return elt_fail(ELT_ERROR_OVERLAP, "the %s's elements overlap each other",
                        t->roles[output]);
    for (int k = output + 1; k < layout->tensors; k++)
        if (elt_may_clash(layout, spans, output, k))
            return elt_fail(ELT_ERROR_OVERLAP, "the %s overlaps the %s%s", t->roles[output],
                            t->roles[k],
                            k >= layout->outputs ? " without being the same tensor" : "");
    return ELT_OK;
}

elt_status elt_check_layout(const elt_tensors *t, int first_axis) {
    elt_span spans[ELT_MAX_OPERANDS];
    for (int k = 0; k < t->layout.tensors; k++) {
        if (!t->layout.data[k])
            return elt_fail(ELT_ERROR_ARGUMENT, "the %s's data is a null pointer", t->roles[k]);
        if (!elt_measure_span(&t->layout, k, &spans[k]))
            return elt_fail(ELT_ERROR_ARGUMENT, "the %s does not fit the address space",
                            t->roles[k]);
    }
    for (int k = 0; k < t->layout.outputs; k++)
        if (check_overlap(t, spans, k, first_axis) != ELT_OK)
            return ELT_ERROR_OVERLAP;
    return ELT_OK;
}

elt_status elt_settle_layout(elt_tensors *t) {
    const elt_status status = elt_check_layout(t, 0);
    if (status == ELT_OK)
        elt_simplify_layout(&t->layout);
    return status;
}

elt_status elt_read_layout(elt_tensors *t, tensor_list given, uint64_t out_flags) {
    if (out_flags & FLAG_READ_ONLY)
        return elt_fail(ELT_ERROR_ARGUMENT, "the output is read-only");
    if (out_flags & FLAG_IS_COPIED)
        return elt_fail(ELT_ERROR_ARGUMENT,
                        "the output is a copy of its array, so the result would be lost");
    elt_status status = read_tensor(t, ELT_FIRST_OUTPUT, given[ELT_FIRST_OUTPUT]);
    for (int k = ELT_FIRST_OUTPUT + 1; k < t->layout.tensors && status == ELT_OK; k++)
        status = read_tensor(t, k, given[k]);
    if (status == ELT_OK)
        status = count_elements(&given[ELT_FIRST_OUTPUT]->dl_tensor, &t->n);
    if (status == ELT_OK)
        status = check_shapes(t, given);
    if (status == ELT_OK && t->n > 0)
        read_axes(&t->layout, given);
    return status;
}

elt_status elt_read_tensors(elt_tensors *t, tensor_list given, uint64_t out_flags) {
    const elt_status status = elt_read_layout(t, given, out_flags);
    return status != ELT_OK || t->n == 0 ? status : elt_settle_layout(t);
}
