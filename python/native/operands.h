/* The one reader of what calls are given: NumPy's arrays and scalars, PyTorch's tensors, DLPack
 * capsules, and Python's numbers. What an object means beyond its memory, as a subclass may, is for
 * the caller to judge. */
#pragma once

#include <dlpack/dlpack.h>

#include "expr/promotion.h"
#include "python/native/numpy_api.h"

/* It borrows from the object, and points into itself. */
typedef struct {
    DLManagedTensor managed;
    elt_type type; /* not set for a capsule */
    bool is_in_c_order, is_read_only;
    PyObject *tensor; /* if it is one of PyTorch's */
    elt_c128 element; /* of a number or a scalar */
    int64_t strides[NPY_MAXDIMS];
} operand;

/* Reads the first `count` of a tuple, or raises an exception. */
bool read_operands(PyObject *tuple, int count, operand *all);

/* Reads an object that means no more than its memory. Otherwise false, and no exception. */
bool read_plain_operand(PyObject *given, operand *o);

/* The same for a tensor. The caller answers for it that PyTorch is recording nothing. */
bool read_plain_tensor(PyObject *given, operand *o);

/* One element, whose dtype is among ours. */
void read_element(PyArray_Descr *dtype, const elt_c128 *element, operand *o);

static inline size_t count_elements(const operand *x) {
    const DLTensor *t = &x->managed.dl_tensor;
    size_t size = 1;
    /* NOLINTNEXTLINE(clang-analyzer-core.*): it cannot see that a formula has an output */
    for (int i = 0; i < t->ndim; i++)
        size *= (size_t)t->shape[i];
    return size;
}

static inline bool have_one_shape(const operand *a, const operand *b) {
    const DLTensor *x = &a->managed.dl_tensor, *y = &b->managed.dl_tensor;
    bool same = x->ndim == y->ndim;
    for (int i = 0; same && i < x->ndim; i++)
        same = x->shape[i] == y->shape[i];
    return same;
}

/* A NumPy array in C order. An array of bf16 must have been read before one can be made. */
PyObject *new_array_like(const operand *like, elt_dtype dtype);

/* Lists the tensors of the operands, and gives the DLPack flags of the first `outputs`. */
uint64_t list_tensors(const operand *all, int count, int outputs, const DLManagedTensor **tensors);
