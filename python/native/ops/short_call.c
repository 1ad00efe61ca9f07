/* A built-in op on plain NumPy arrays that need no broadcasting and no promotion. All else, errors
 * included, is left to the long way in _ops.py, which explains them. */
#include "python/native/ops/short_call.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "python/native/numpy_api.h"
#include "runtime/arrays/operands.h"
#include "runtime/dispatch/dispatch.h"
#include "runtime/registry/rules.h"

/* A call on fewer elements is over before another thread could take the GIL. */
enum { FEWEST_TO_RELEASE_GIL = 512 };

typedef union {
    float f32;
    double f64;
} number;

static const PyArrayObject *plain_array(PyObject *given) {
    return PyArray_CheckExact(given) ? (const PyArrayObject *)given : NULL;
}

/* Whether it has this dtype and the shape of `like`, and its elements lie evenly apart. */
static bool read_array(const PyArrayObject *x, const PyArrayObject *like, elt_dtype dtype,
                       Py_ssize_t bytes, int64_t *stride) {
    if (!x || dtype_from_numpy(PyArray_DESCR(x)) != dtype ||
        PyArray_NDIM(x) != PyArray_NDIM(like) || !PyArray_ISALIGNED(x))
        return false;
    for (int i = 0; i < PyArray_NDIM(x); i++)
        if (PyArray_DIM(x, i) != PyArray_DIM(like, i))
            return false;
    if (PyArray_IS_C_CONTIGUOUS(x))
        return true;
    *stride = PyArray_STRIDE(x, 0) / bytes;
    return PyArray_NDIM(x) == 1 && PyArray_STRIDE(x, 0) % bytes == 0;
}

/* Whether it is a real Python number that NumPy would round to this dtype without a word. */
static bool read_number(PyObject *given, elt_dtype dtype, number *rounded) {
    int overflow = 0;
    const bool is_int = PyLong_CheckExact(given);
    if (!is_int && !PyFloat_CheckExact(given))
        return false;
    const double x =
        is_int ? (double)PyLong_AsLongLongAndOverflow(given, &overflow) : PyFloat_AsDouble(given);
    if (dtype == ELT_F32)
        rounded->f32 = (float)x;
    else
        rounded->f64 = x;
    return !overflow && (dtype == ELT_F64 || (dtype == ELT_F32 && fabs(x) <= FLT_MAX));
}

/* The first array of floats among the inputs. */
static const PyArrayObject *leading_array(PyObject *operands, uint32_t inputs) {
    for (uint32_t i = 0; i < inputs; i++) {
        const PyArrayObject *x = plain_array(PyTuple_GetItem(operands, i));
        const elt_dtype dtype = x ? dtype_from_numpy(PyArray_DESCR(x)) : ELT_DTYPE_NONE;
        if (dtype != ELT_DTYPE_NONE && dtype != ELT_BOOL)
            return x;
    }
    return NULL;
}

static bool read_inputs(PyObject *operands, const PyArrayObject *like, const elt_signature *s,
                        number *numbers, elt_call *call) {
    for (uint32_t i = 0; i < s->inputs; i++) {
        PyObject *given = PyTuple_GetItem(operands, i);
        const PyArrayObject *x = plain_array(given);
        elt_input *in = elt_input_of(call, i);
        *in = x ? (elt_input){PyArray_DATA(x), s->in[i], 1} : (elt_input){&numbers[i], s->in[i], 0};
        if (!(x ? read_array(x, like, in->dtype, s->in_bytes[i], &in->stride)
                : read_number(given, in->dtype, &numbers[i])))
            return false;
    }
    return true;
}

static bool read_output(PyObject *out, const PyArrayObject *like, const elt_signature *s,
                        elt_call *call) {
    const PyArrayObject *y = plain_array(out);
    if (!read_array(y, like, s->out[0], s->out_bytes[0], &call->out.stride))
        return false;
    call->out.data = PyArray_DATA(y);
    call->out.dtype = s->out[0];
    call->n = 1;
    for (int i = 0; i < PyArray_NDIM(y); i++)
        call->n *= (size_t)PyArray_DIM(y, i);
    /* The flags are negative for a broadcast view that warns when it is written. */
    return PyArray_FLAGS(y) > 0 && PyArray_ISWRITEABLE(y);
}

static bool read_tier(PyObject *given, elt_tier *tier) {
    const char *name = PyUnicode_AsUTF8AndSize(given, NULL);
    if (!name)
        PyErr_Clear();
    return name && (strcmp(name, "accurate") == 0 || elt_tier_named(name, tier));
}

static bool run(const elt_call *call) {
    PyThreadState *thread = call->n >= FEWEST_TO_RELEASE_GIL ? PyEval_SaveThread() : NULL;
    const elt_status status = elt_apply(call);
    if (thread)
        PyEval_RestoreThread(thread);
    return status == ELT_OK;
}

PyObject *short_call(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    enum { OP, OPERANDS, OUT, TIER, ARGUMENTS };
    if (count != ARGUMENTS || !PyTuple_CheckExact(args[OPERANDS]))
        return PyErr_Format(PyExc_TypeError, "short_call takes an op, a tuple, out and a tier");
    elt_call call = ELT_CALL_INIT;
    call.op = (elt_op)PyLong_AsLong(args[OP]);
    const elt_op_def *op = elt_op_info(call.op);
    if (!bind_numpy() || !op || !elt_is_builtin_op(call.op) || op->outputs != 1 ||
        !read_tier(args[TIER], &call.tier))
        Py_RETURN_NONE;

    PyObject *out = args[OUT];
    const Py_ssize_t given = PyTuple_Size(args[OPERANDS]);
    if (out == Py_None && given == op->inputs + 1)
        out = PyTuple_GetItem(args[OPERANDS], op->inputs);
    else if (given != op->inputs)
        Py_RETURN_NONE;
    const PyArrayObject *like = leading_array(args[OPERANDS], op->inputs);
    if (!like)
        Py_RETURN_NONE;
    const elt_signature *s =
        &elt_planned_cell(&elt_cpu, call.op, dtype_from_numpy(PyArray_DESCR(like)))->signature;
    number numbers[ELT_MAX_INPUTS];
    if (!read_inputs(args[OPERANDS], like, s, numbers, &call))
        Py_RETURN_NONE;

    PyObject *result = out != Py_None ? Py_NewRef(out)
                                      : PyArray_SimpleNew(PyArray_NDIM(like), PyArray_DIMS(like),
                                                          numpy_type_number(s->out[0]));
    if (!result || (read_output(result, like, s, &call) && run(&call)))
        return result;
    Py_DECREF(result);
    Py_RETURN_NONE;
}
