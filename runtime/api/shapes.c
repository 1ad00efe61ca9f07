#include "runtime/api/shapes.h"

#include <dlpack/dlpack.h>
#include <string.h>

#include "runtime/base/error.h"
#include "runtime/registry/rules.h"

elt_status elt_read_axes(const int32_t *axes, size_t count, int rank, uint64_t *set) {
    *set = axes ? 0 : UINT64_MAX;
    for (size_t i = 0; axes && i < count; i++) {
        if (axes[i] < -rank || axes[i] >= rank)
            return elt_fail(ELT_ERROR_ARGUMENT, "axis %d is out of range for %d dimension%s",
                            axes[i], rank, rank == 1 ? "" : "s");
        const uint64_t bit = (uint64_t)1 << (axes[i] < 0 ? -1 - axes[i] : rank - 1 - axes[i]);
        if (*set & bit)
            return elt_fail(ELT_ERROR_ARGUMENT, "axis %d is given twice", axes[i]);
        *set |= bit;
    }
    return ELT_OK;
}

static elt_status broadcast(const DLTensor *t, int64_t *shape, int *rank) {
    if (t->ndim < 0 || (t->ndim > 0 && !t->shape))
        return elt_fail(ELT_ERROR_ARGUMENT, "an input has no shape");
    if (t->ndim > ELT_MAX_DIMENSIONS)
        return elt_fail(ELT_ERROR_ARGUMENT, "an input has %d dimensions, and the limit is %d",
                        t->ndim, ELT_MAX_DIMENSIONS);
    for (; *rank < t->ndim; shape[0] = 1)
        memmove(shape + 1, shape, (*rank)++ * sizeof *shape);
    int64_t *size = shape + *rank - t->ndim;
    for (int i = 0; i < t->ndim; i++) {
        if (t->shape[i] < 0)
            return elt_fail(ELT_ERROR_ARGUMENT, "an input's size in dimension %d is negative", i);
        if (size[i] != 1 && t->shape[i] != 1 && size[i] != t->shape[i])
            return elt_fail(ELT_ERROR_ARGUMENT, "the sizes %lld and %lld do not broadcast",
                            (long long)size[i], (long long)t->shape[i]);
        size[i] = size[i] == 1 ? t->shape[i] : size[i];
    }
    return ELT_OK;
}

elt_status elt_broadcast_shape(const DLManagedTensor *const tensors[], int count,
                               int64_t shape[ELT_MAX_DIMENSIONS], int *rank) {
    elt_status status = ELT_OK;
    *rank = 0;
    for (int k = 0; k < count && status == ELT_OK; k++)
        status = tensors[k] ? broadcast(&tensors[k]->dl_tensor, shape, rank)
                            : elt_fail(ELT_ERROR_ARGUMENT, "an input is a null pointer");
    return status;
}

void elt_reduce_shape(elt_op op, uint64_t axes, bool keeps_dimensions, int64_t *shape, int *rank) {
    int kept = 0;
    for (int i = 0; i < *rank; i++) {
        const bool is_reduced = !elt_gives_rows(op) && axes >> (*rank - 1 - i) & 1;
        if (!is_reduced || keeps_dimensions)
            shape[kept++] = is_reduced ? 1 : shape[i];
    }
    *rank = kept;
}
