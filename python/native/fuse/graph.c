#include "python/native/fuse/graph.h"

#include <stdlib.h>
#include <string.h>

/* ---- Arrays ---- */

static PyArrayObject *base_array(PyArrayObject *array) {
    PyObject *base = PyArray_BASE(array);
    return base && PyArray_Check(base) ? (PyArrayObject *)base : NULL;
}

extent extent_of(PyArrayObject *array) {
    while (base_array(array))
        array = base_array(array);
    extent e = {PyArray_BYTES(array), PyArray_BYTES(array) + PyArray_ITEMSIZE(array)};
    for (int i = 0; i < PyArray_NDIM(array); i++) {
        const npy_intp reach = PyArray_STRIDE(array, i) * (PyArray_DIM(array, i) - 1);
        *(reach < 0 ? &e.start : &e.end) += reach;
    }
    return e;
}

bool is_readable(PyObject *object) {
    if (!PyArray_CheckExact(object))
        return false;
    PyArrayObject *array = (PyArrayObject *)object;
    const int ndim = PyArray_NDIM(array), type = PyArray_TYPE(array);
    bool fits = ndim > 0 && ndim <= MOST_AXES && PyArray_ISBEHAVED_RO(array) &&
                (PyTypeNum_ISNUMBER(type) || PyTypeNum_ISUSERDEF(type) || type < 0) &&
                !PyDataType_REFCHK(PyArray_DESCR(array)) && PyArray_ITEMSIZE(array) > 0;
    for (int i = 0; fits && i < ndim; i++)
        fits =
            PyArray_DIM(array, i) > 0 && (PyArray_ISONESEGMENT(array) ||
                                          PyArray_STRIDE(array, i) % PyArray_ITEMSIZE(array) == 0);
    return fits;
}

bool is_private(PyArrayObject *array) {
    if (Py_REFCNT((PyObject *)array) != 1)
        return false;
    return PyArray_BASE(array) ? base_array(array) && is_private(base_array(array))
                               : PyArray_CHKFLAGS(array, NPY_ARRAY_OWNDATA);
}

/* ---- Shapes ---- */

npy_intp size_of(const axes *s) {
    npy_intp size = 1;
    for (int i = 0; i < s->ndim; i++)
        size *= s->lengths[i];
    return size;
}

static bool same_lengths(int ndim, const npy_intp *lengths, const axes *s) {
    return ndim == s->ndim && memcmp(lengths, s->lengths, ndim * sizeof *lengths) == 0;
}

bool same_shape(const axes *a, const axes *b) { return same_lengths(a->ndim, a->lengths, b); }

bool can_take(PyObject *object, const node *value) {
    PyArrayObject *array = (PyArrayObject *)object;
    return is_readable(object) && PyArray_DESCR(array)->typeobj == value->dtype->typeobj &&
           same_lengths(PyArray_NDIM(array), PyArray_DIMS(array), &value->shape) &&
           PyArray_ISWRITEABLE(array) && PyArray_FLAGS(array) > 0; /* or it warns of a write */
}

static bool broadcast(axes *to, const axes *other) {
    const axes *longer = to->ndim > other->ndim ? to : other, *shorter = longer == to ? other : to;
    axes both = *longer;
    npy_intp *tail = both.lengths + longer->ndim - shorter->ndim, size = 1;
    for (int i = 0; i < shorter->ndim; i++) {
        if (tail[i] == 1)
            tail[i] = shorter->lengths[i];
        else if (shorter->lengths[i] != 1 && shorter->lengths[i] != tail[i])
            return false;
    }
    for (int i = 0; i < both.ndim; i++)
        if (__builtin_mul_overflow(size, both.lengths[i], &size))
            return false;
    *to = both;
    return true;
}

/* What an operand says about the order of a result's axes. It has no say on those along which it
 * repeats itself. */
typedef struct {
    int rank;
    bool fits_c, fits_fortran;
} order;

static order order_of(const node *n) {
    order o = {0, true, true};
    npy_intp previous = 0;
    for (int i = 0; i < n->shape.ndim; i++) {
        const npy_intp step = n->array        ? labs(PyArray_STRIDE(n->array, i))
                              : n->is_fortran ? 1 + i
                                              : MOST_AXES - i;
        if (n->shape.lengths[i] == 1 || step == 0)
            continue;
        if (o.rank++ > 0)
            *(step > previous ? &o.fits_c : &o.fits_fortran) = false;
        previous = step;
    }
    return o;
}

bool find_layout(node *result) {
    result->shape.ndim = 0;
    for (int k = 0; k < MOST_OPERANDS; k++)
        if (result->operands[k] && !broadcast(&result->shape, &result->operands[k]->shape))
            return false;
    int rank = 0;
    for (int i = 0; i < result->shape.ndim; i++)
        rank += result->shape.lengths[i] > 1;

    /* Where operands disagree, NumPy keeps C's order. */
    bool all_fit_c = true, all_fit_fortran = true, one_decides = false, c_decides = false;
    for (int k = 0; k < MOST_OPERANDS && rank > 1; k++) {
        if (!result->operands[k])
            continue;
        const order o = order_of(result->operands[k]);
        all_fit_c &= o.fits_c;
        all_fit_fortran &= o.fits_fortran;
        one_decides |= o.rank == rank;
        c_decides |= o.rank == rank && o.fits_c;
    }
    result->is_fortran = !all_fit_c && !c_decides;
    return !result->is_fortran || (all_fit_fortran && one_decides);
}

/* ---- Nodes ---- */

static node *new_node(const node *model) {
    node *n = PyMem_Malloc(sizeof *n);
    if (!n)
        return (node *)PyErr_NoMemory();
    *n = *model;
    n->references = 1;
    Py_INCREF((PyObject *)n->dtype);
    return n;
}

node *array_node(PyArrayObject *array) {
    node *n = new_node(&(node){.dtype = PyArray_DESCR(array), .shape.ndim = PyArray_NDIM(array)});
    if (n) {
        n->array = (PyArrayObject *)Py_NewRef((PyObject *)array);
        memcpy(n->shape.lengths, PyArray_DIMS(array), n->shape.ndim * sizeof(npy_intp));
    }
    return n;
}

node *number_node(PyObject *number, PyArray_Descr *dtype) {
    node model = {.dtype = dtype};
    return PyArray_Pack(dtype, &model.number, number) < 0 ? NULL : new_node(&model);
}

node *pending_node(graph *g, const node *model) {
    node *n = new_node(model);
    if (!n)
        return NULL;
    Py_INCREF(n->statement);
    for (int k = 0; k < MOST_OPERANDS; k++)
        if (n->operands[k])
            retain(n->operands[k]);
    return g->pending[g->pending_count++] = n;
}

static void stop_pending(graph *g, node *n) {
    int i = --g->pending_count;
    for (node *moved = NULL; moved != n; i--) {
        node *here = g->pending[i];
        g->pending[i] = moved;
        moved = here;
    }
    Py_CLEAR(n->statement);
    for (int k = 0; k < MOST_OPERANDS; k++) {
        release(g, n->operands[k]);
        n->operands[k] = NULL;
    }
}

void set_computed(graph *g, node *n, PyArrayObject *array) {
    n->array = array;
    stop_pending(g, n);
}

void release(graph *g, node *n) {
    if (!n || --n->references > 0)
        return;
    if (n->statement)
        stop_pending(g, n);
    Py_XDECREF((PyObject *)n->array);
    Py_DECREF((PyObject *)n->dtype);
    PyMem_Free(n);
}
