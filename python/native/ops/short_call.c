/* A built-in op on plain NumPy arrays that need no broadcasting and no promotion. All else, errors
 * included, is left to the long way in _ops.py, which explains them. */
#include "python/native/ops/short_call.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "python/native/numpy_abi.h"
#include "runtime/arrays/operands.h"
#include "runtime/dispatch/dispatch.h"
#include "runtime/registry/rules.h"

/* A call on fewer elements is over before another thread could take the GIL. */
enum { FEWEST_TO_RELEASE_GIL = 512 };

typedef union {
    float f32;
    double f64;
} number;

static const numpy_array *plain_array(PyObject *given) {
    return Py_TYPE(given) == numpy.array_type ? (const numpy_array *)given : NULL;
}

/* Whether it has this dtype and the shape of `like`, and its elements lie evenly apart. */
static bool read_array(const numpy_array *x, const numpy_array *like, elt_dtype dtype,
                       Py_ssize_t bytes, int64_t *stride) {
    if (!x || dtype_from_numpy(x->dtype) != dtype || x->ndim != like->ndim ||
        !(x->flags & NUMPY_ALIGNED))
        return false;
    for (int i = 0; i < x->ndim; i++)
        if (x->shape[i] != like->shape[i])
            return false;
    if (x->flags & NUMPY_C_ORDER)
        return true;
    *stride = x->steps[0] / bytes;
    return x->ndim == 1 && x->steps[0] % bytes == 0;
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
static const numpy_array *leading_array(PyObject *operands, uint32_t inputs) {
    for (uint32_t i = 0; i < inputs; i++) {
        const numpy_array *x = plain_array(PyTuple_GetItem(operands, i));
        const elt_dtype dtype = x ? dtype_from_numpy(x->dtype) : ELT_DTYPE_NONE;
        if (dtype != ELT_DTYPE_NONE && dtype != ELT_BOOL)
            return x;
    }
    return NULL;
}

static bool read_inputs(PyObject *operands, const numpy_array *like, const elt_signature *s,
                        number *numbers, elt_call *call) {
    for (uint32_t i = 0; i < s->inputs; i++) {
        PyObject *given = PyTuple_GetItem(operands, i);
        const numpy_array *x = plain_array(given);
        elt_input *in = elt_input_of(call, i);
        *in = x ? (elt_input){x->data, s->in[i], 1} : (elt_input){&numbers[i], s->in[i], 0};
        if (!(x ? read_array(x, like, in->dtype, s->in_bytes[i], &in->stride)
                : read_number(given, in->dtype, &numbers[i])))
            return false;
    }
    return true;
}

static bool read_output(PyObject *out, const numpy_array *like, const elt_signature *s,
                        elt_call *call) {
    const numpy_array *y = plain_array(out);
    if (!read_array(y, like, s->out[0], s->out_bytes[0], &call->out.stride))
        return false;
    call->out.data = y->data;
    call->out.dtype = s->out[0];
    call->n = 1;
    for (int i = 0; i < y->ndim; i++)
        call->n *= (size_t)y->shape[i];
    return y->flags > 0 && y->flags & NUMPY_WRITEABLE;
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
    if (!op || !elt_is_builtin_op(call.op) || op->outputs != 1 ||
        !read_tier(args[TIER], &call.tier))
        Py_RETURN_NONE;

    PyObject *out = args[OUT];
    const Py_ssize_t given = PyTuple_Size(args[OPERANDS]);
    if (out == Py_None && given == op->inputs + 1)
        out = PyTuple_GetItem(args[OPERANDS], op->inputs);
    else if (given != op->inputs)
        Py_RETURN_NONE;
    const numpy_array *like = leading_array(args[OPERANDS], op->inputs);
    if (!like)
        Py_RETURN_NONE;
    const elt_signature *s =
        &elt_planned_cell(&elt_cpu, call.op, dtype_from_numpy(like->dtype))->signature;
    number numbers[ELT_MAX_INPUTS];
    if (!read_inputs(args[OPERANDS], like, s, numbers, &call))
        Py_RETURN_NONE;

    PyObject *result = out != Py_None
                           ? Py_NewRef(out)
                           : numpy.new_array(numpy.array_type,
                                             numpy.dtype_from_number(numpy_type_number(s->out[0])),
                                             like->ndim, like->shape, NULL, NULL, 0, NULL);
    if (!result || (read_output(result, like, s, &call) && run(&call)))
        return result;
    Py_DECREF(result);
    Py_RETURN_NONE;
}
