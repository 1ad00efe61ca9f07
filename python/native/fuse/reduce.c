#include "python/native/fuse/reduce.h"

#include "python/native/fuse/compute.h"

/* The fields of _fuse.reductions.Reduction. */
enum { STATEMENT, SOURCES };

/* Gives None if there is none. */
static PyObject *reduction_of(const trace *t, const request *q, const node *input) {
    PyObject *rest = PyTuple_GetSlice(q->arguments, 1, PY_SSIZE_T_MAX);
    PyObject *head = Py_BuildValue("OOi", q->function, input->dtype->typeobj, input->shape.ndim);
    PyObject *key = head && rest ? PySequence_Concat(head, rest) : NULL;
    PyObject *find = PyTuple_GetItem(t->graph.context, CONTEXT_REDUCTION);
    PyObject *reduction = key ? PyObject_Call(find, key, q->keywords) : NULL;
    Py_XDECREF(key);
    Py_XDECREF(head);
    Py_XDECREF(rest);
    return reduction;
}

/* A short input costs nothing to store. One that has a name is probably needed again, so it is
 * stored too, unless it is larger than all that it is made from. */
static bool is_worth_storing(const trace *t, const request *q, const stand_in *s) {
    const npy_intp size = size_of(&s->node->shape);
    return size < SHORT_ARRAY ||
           (Py_REFCNT((PyObject *)s) > q->own_references && size <= t->largest_argument);
}

static PyObject *reduce(trace *t, node *input, PyObject *reduction) {
    PyObject *sources = PyTuple_GetItem(reduction, SOURCES);
    node model = {.dtype = input->dtype,
                  .shape.ndim = (int)PyTuple_Size(sources),
                  .statement = PyTuple_GetItem(reduction, STATEMENT),
                  .operands = {input},
                  .reduces = true};
    for (int i = 0; i < model.shape.ndim; i++) {
        const long source = PyLong_AsLong(PyTuple_GetItem(sources, i));
        model.shape.lengths[i] = source < 0 ? 1 : input->shape.lengths[source];
    }
    model.is_fortran = input->is_fortran;
    t->graph.has_own_bits = true;
    node *result = pending_node(&t->graph, &model);
    const bool fine = result && compute(&t->graph, result);
    if (fine && model.shape.ndim > 0)
        return new_stand_in(t, result);
    PyObject *scalar = fine ? PyArray_ToScalar(PyArray_DATA(result->array), result->array) : NULL;
    release(&t->graph, result);
    return scalar;
}

PyObject *try_reduction(trace *t, const request *q) {
    const stand_in *s =
        PyTuple_Size(q->arguments) > 0 ? as_stand_in(PyTuple_GetItem(q->arguments, 0)) : NULL;
    if (!s || s->trace != t || !s->node->statement || is_worth_storing(t, q, s))
        return NULL;
    PyObject *reduction = reduction_of(t, q, s->node);
    PyObject *result = reduction && reduction != Py_None && ignores_flags(t)
                           ? reduce(t, s->node, reduction)
                           : NULL;
    Py_XDECREF(reduction);
    return result;
}
