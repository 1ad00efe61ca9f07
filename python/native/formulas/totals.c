/* Formulas with reductions, whose results need not have the shape of their inputs. */
#include "python/native/formulas/totals.h"

#include <stdlib.h>

#include "python/native/arguments.h"

/* Its rank and sizes go to `like`, whose strides hold the sizes. */
static elt_status find_shape(const program *p, const operand *in, int index, operand *like) {
    const DLManagedTensor *tensors[ELT_EXPR_MAX_VARIABLES];
    DLTensor *t = &like->managed.dl_tensor;
    list_tensors(in, p->inputs, 0, tensors);
    t->shape = like->strides;
    return elt_expr_result_shape(p->expr, tensors, p->inputs, index, t->shape, &t->ndim);
}
_Static_assert(NPY_MAXDIMS >= (int)ELT_EXPR_MAX_DIMENSIONS, "an operand has room for any shape");

static PyObject *shape_of(const operand *o) {
    const DLTensor *t = &o->managed.dl_tensor;
    PyObject *sizes = PyList_New(0);
    for (int i = 0; i < t->ndim; i++)
        append(&sizes, PyLong_FromLongLong(t->shape[i]));
    return sizes;
}

static bool read_shape(PyObject *sizes, operand *o) {
    DLTensor *t = &o->managed.dl_tensor;
    const Py_ssize_t rank = sizes ? PyTuple_Size(sizes) : 0;
    if (rank > NPY_MAXDIMS)
        PyErr_Format(PyExc_ValueError, "a reduction takes at most %d dimensions", NPY_MAXDIMS);
    t->shape = o->strides;
    for (t->ndim = 0; t->ndim < rank && !PyErr_Occurred(); t->ndim++)
        t->shape[t->ndim] = PyLong_AsLongLong(PyTuple_GetItem(sizes, t->ndim));
    return !PyErr_Occurred();
}

PyObject *result_shapes(PyObject *module, PyObject *args) {
    (void)module;
    program *p;
    PyObject *shapes;
    if (!PyArg_ParseTuple(args, "O&O!", to_program, &p, &PyTuple_Type, &shapes))
        return NULL;
    if (!p->reduces)
        Py_RETURN_NONE;
    operand like, *in = calloc(p->inputs + 1, sizeof *in);
    if (!in)
        return PyErr_NoMemory();
    PyObject *list = PyList_New(0);
    for (int k = 0; list && k < p->inputs; k++)
        if (!read_shape(PyTuple_GetItem(shapes, k), &in[k]))
            Py_CLEAR(list);
    for (int k = 0; list && k < p->outputs; k++) {
        const elt_status status = find_shape(p, in, k, &like);
        append(&list, status ? raise_error(status) : shape_of(&like));
    }
    free(in);
    return list;
}

PyObject *new_reduced_result(const program *p, const operand *in, int index) {
    operand like;
    if (p->inputs == 0 || find_shape(p, in, index, &like) != ELT_OK ||
        (have_one_shape(&like, in) && !in->is_in_c_order))
        return NULL;
    if (!in->tensor)
        return new_array_like(&like, p->results[index]);
    return p->results[index] == in->type.dtype
               ? PyObject_CallMethod(in->tensor, "new_empty", "(N)", shape_of(&like))
               : NULL;
}
