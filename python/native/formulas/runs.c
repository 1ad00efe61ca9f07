/* Runs a compiled expression. A call on plain NumPy arrays that is like an earlier one needs no
 * Python code, and reads them as buffers, which is several times quicker than DLPack. */
#include "python/native/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "expr/program.h"
#include "python/native/formulas/expressions.h"
#include "runtime/registry/registry.h"

typedef struct {
    DLManagedTensor managed;
    Py_buffer buffer; /* held if it has an object */
    int64_t strides[PyBUF_MAX_NDIM];
    union {
        elt_c128 z;
        int64_t whole;
        uint8_t truth;
    } number;
} operand;

/* Its outputs come first. */
typedef struct {
    const elt_expr *e;
    uint64_t out_flags;
    operand operands[];
} call;

static DLDataType dlpack_type(elt_dtype dtype) {
    enum { CODE_BOOL = 6 };
    static const uint8_t codes[] = {[ELT_KIND_REAL] = kDLFloat,
                                    [ELT_KIND_COMPLEX] = kDLComplex,
                                    [ELT_KIND_SIGNED] = kDLInt,
                                    [ELT_KIND_UNSIGNED] = kDLUInt,
                                    [ELT_KIND_BOOL] = CODE_BOOL};
    const elt_dtype_def *def = elt_dtype_entry(dtype);
    return (DLDataType){dtype == ELT_BF16 ? kDLBfloat : codes[def->kind], (uint8_t)(8 * def->bytes),
                        1};
}

static call *new_call(const elt_expr *e) {
    call *c = malloc(sizeof *c + e->tensors * sizeof *c->operands);
    if (!c)
        return (call *)PyErr_NoMemory();
    *c = (call){e, 0};
    for (int k = 0; k < e->tensors; k++) {
        c->operands[k].buffer.obj = NULL;
        c->operands[k].managed.dl_tensor =
            (DLTensor){.device = {kDLCPU, 0}, .dtype = dlpack_type(e->operands[k].dtype)};
    }
    return c;
}

static void free_call(call *c) {
    for (int k = 0; c && k < c->e->tensors; k++)
        PyBuffer_Release(&c->operands[k].buffer);
    free(c);
}

static PyObject *run(const call *c) {
    const DLManagedTensor *tensors[ELT_MAX_OPERANDS];
    const int outputs = c->e->outputs;
    for (int k = 0; k < c->e->tensors; k++)
        tensors[k] = &c->operands[k].managed;
    PyThreadState *thread = PyEval_SaveThread();
    const elt_status status = elt_expr_run_tensors(c->e, tensors + outputs, c->e->tensors - outputs,
                                                   tensors, outputs, c->out_flags, 0);
    PyEval_RestoreThread(thread);
    return none_or_error(status);
}

static bool read_number(PyObject *given, operand *o) {
    if (PyBool_Check(given))
        o->number.truth = given == Py_True;
    else if (PyLong_Check(given))
        o->number.whole = PyLong_AsLongLong(given);
    else if (PyFloat_Check(given))
        o->number.z.re = PyFloat_AsDouble(given);
    else
        o->number.z = (elt_c128){PyComplex_RealAsDouble(given), PyComplex_ImagAsDouble(given)};
    o->managed.dl_tensor.data = &o->number;
    return !PyErr_Occurred();
}

PyObject *run_formula(PyObject *module, PyObject *args) {
    (void)module;
    elt_expr *e;
    PyObject *operands;
    call *c =
        PyArg_ParseTuple(args, "O&O!", to_expr, &e, &PyTuple_Type, &operands) ? new_call(e) : NULL;
    bool fine = c;
    for (int k = 0; fine && k < e->tensors; k++) {
        PyObject *given = PyTuple_GetItem(operands, k);
        operand *o = &c->operands[k];
        fine = given &&
               (PyTuple_Check(given) ? read_capsule(given, &o->managed.dl_tensor,
                                                    k < e->outputs ? &c->out_flags : &(uint64_t){0})
                                     : read_number(given, o));
    }
    PyObject *result = fine ? run(c) : NULL;
    free_call(c);
    return result;
}

/* ---- The short way ---- */

/* The fields of _formulas._Shortcut. */
enum { PROGRAM, TYPES, DTYPES, DTYPE_OF, EMPTY };

static bool read_buffer(PyObject *given, int flags, operand *o) {
    DLTensor *t = &o->managed.dl_tensor;
    if (PyObject_GetBuffer(given, &o->buffer, flags) < 0)
        return false;
    t->data = o->buffer.buf;
    t->ndim = o->buffer.ndim;
    t->shape = o->buffer.shape;
    t->strides = o->strides;
    bool is_whole = true;
    for (int i = 0; i < t->ndim; i++) {
        o->strides[i] = o->buffer.strides[i] / o->buffer.itemsize;
        is_whole &= o->buffer.strides[i] % o->buffer.itemsize == 0;
    }
    return is_whole;
}

static bool read_as_before(PyObject *shortcut, call *c, int k, PyObject *given) {
    if (!given ||
        (PyObject *)Py_TYPE(given) != PyTuple_GetItem(PyTuple_GetItem(shortcut, TYPES), k))
        return false;
    PyObject *wanted = PyTuple_GetItem(PyTuple_GetItem(shortcut, DTYPES), k);
    if (wanted == Py_None)
        return read_number(given, &c->operands[k]);
    PyObject *dtype = PyObject_GetAttr(given, PyTuple_GetItem(shortcut, DTYPE_OF));
    const bool is_same = dtype && PyObject_RichCompareBool(dtype, wanted, Py_EQ) == 1;
    Py_XDECREF(dtype);
    return is_same && read_buffer(given, k < c->e->outputs ? PyBUF_STRIDED : PyBUF_STRIDED_RO,
                                  &c->operands[k]);
}

/* The one shape of all inputs that have any, if a new array of that shape has their order. */
static PyObject *plain_shape(const call *c) {
    const Py_buffer *first = NULL;
    for (int k = c->e->outputs; k < c->e->tensors; k++) {
        const Py_buffer *b = &c->operands[k].buffer;
        if (!b->obj || b->ndim == 0)
            continue;
        first = first ? first : b;
        if (b->ndim != first->ndim ||
            memcmp(b->shape, first->shape, b->ndim * sizeof *b->shape) != 0)
            return NULL;
    }
    PyObject *shape = first && (first->ndim == 1 || PyBuffer_IsContiguous(first, 'C'))
                          ? PyTuple_New(first->ndim)
                          : NULL;
    for (int i = 0; shape && i < first->ndim; i++)
        PyTuple_SetItem(shape, i, PyLong_FromSsize_t(first->shape[i]));
    return shape;
}

static PyObject *new_results(PyObject *shortcut, const call *c) {
    PyObject *shape = plain_shape(c), *results = shape ? PyTuple_New(c->e->outputs) : NULL;
    for (int k = 0; results && k < c->e->outputs && !PyErr_Occurred(); k++) {
        PyObject *dtype = PyTuple_GetItem(PyTuple_GetItem(shortcut, DTYPES), k);
        PyTuple_SetItem(
            results, k,
            PyObject_CallFunctionObjArgs(PyTuple_GetItem(shortcut, EMPTY), shape, dtype, NULL));
    }
    Py_XDECREF(shape);
    return results;
}

/* The tuple of outputs, once all operands are read; or NULL if the shortcut does not apply. */
static PyObject *read_all(PyObject *shortcut, call *c, PyObject *values, PyObject *out) {
    const int outputs = c->e->outputs;
    for (int k = outputs; k < c->e->tensors; k++)
        if (!read_as_before(shortcut, c, k, PyTuple_GetItem(values, k - outputs)))
            return NULL;
    PyObject *results = out == Py_None       ? new_results(shortcut, c)
                        : PyTuple_Check(out) ? Py_NewRef(out)
                                             : PyTuple_Pack(1, out);
    for (int k = 0; results && k < outputs; k++)
        if (PyTuple_Size(results) != outputs ||
            !read_as_before(shortcut, c, k, PyTuple_GetItem(results, k)))
            Py_CLEAR(results);
    return results;
}

/* Whatever goes wrong before the run is left to the long way, which explains it. */
PyObject *run_again(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    for (Py_ssize_t i = 0; count == 3 && i < PyTuple_Size(args[0]); i++) {
        PyObject *shortcut = PyTuple_GetItem(args[0], i);
        elt_expr *e;
        call *c = to_expr(PyTuple_GetItem(shortcut, PROGRAM), &e) ? new_call(e) : NULL;
        PyObject *results = c ? read_all(shortcut, c, args[1], args[2]) : NULL;
        PyObject *done = results ? run(c) : NULL;
        free_call(c);
        if (results) {
            PyObject *given =
                !done ? NULL : Py_NewRef(e->outputs == 1 ? PyTuple_GetItem(results, 0) : results);
            Py_XDECREF(done);
            Py_DECREF(results);
            return given;
        }
        PyErr_Clear();
    }
    return Py_NewRef(Py_None);
}
