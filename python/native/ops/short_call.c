/* A built-in op on plain arrays or tensors that need no conversion, and of which one has the
 * result's shape. All else, errors included, is left to the long way, which explains them. */
#include "python/native/ops/ops.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "elemtune/dlpack.h"
#include "python/native/arguments.h"
#include "python/native/operands.h"
#include "python/native/torch_api.h"
#include "runtime/arrays/operands.h"
#include "runtime/dispatch/dispatch.h"
#include "runtime/registry/rules.h"

/* A call on fewer elements is over before another thread could take the GIL. */
enum { FEWEST_TO_RELEASE_GIL = 512 };

static bool is_number(const operand *x) { return x->type.kind == ELT_VARIABLE_NUMBER; }

static bool read_either(PyObject *given, operand *x) {
    return read_plain_operand(given, x) || read_plain_tensor(given, x);
}

static bool is_of_kind(const operand *x, const operand *like, elt_dtype dtype) {
    return x->type.dtype == dtype && !x->tensor == !like->tensor;
}

/* Whether it has this dtype, the library and shape of `like`, and elements that lie evenly apart.
 */
static bool as_row(const operand *x, const operand *like, elt_dtype dtype, int64_t *stride) {
    *stride = x->is_in_c_order ? 1 : x->managed.dl_tensor.strides[0];
    return is_of_kind(x, like, dtype) && have_one_shape(x, like) &&
           (x->is_in_c_order || x->managed.dl_tensor.ndim == 1);
}

/* Whether it is a real number that NumPy would round to this dtype without a word. */
static bool round_number(operand *x, elt_dtype dtype) {
    int64_t whole;
    memcpy(&whole, &x->element, sizeof whole);
    const double value = x->type.dtype == ELT_I64 ? (double)whole : x->element.re;
    if (dtype == ELT_F32)
        memcpy(&x->element, &(float){(float)value}, sizeof(float));
    else
        x->element.re = value;
    return (x->type.dtype == ELT_F64 || x->type.dtype == ELT_I64) &&
           (dtype == ELT_F64 || (dtype == ELT_F32 && fabs(value) <= FLT_MAX));
}

/* Gives the first of the largest arrays that is no condition, whose dtype all numbers take; or
 * NULL. */
static const operand *read_inputs(PyObject *given, uint32_t count, operand *in) {
    const operand *like = NULL;
    for (uint32_t i = count; i-- > 0;) {
        if (!read_either(PyTuple_GetItem(given, i), &in[i]))
            return NULL;
        if (!is_number(&in[i]) && in[i].type.dtype != ELT_BOOL &&
            (!like || count_elements(&in[i]) >= count_elements(like)))
            like = &in[i];
    }
    return like;
}

static bool set_inputs(operand *in, const operand *like, const elt_signature *s, elt_call *call) {
    for (uint32_t i = 0; i < s->inputs; i++) {
        elt_input *input = elt_input_of(call, i);
        *input = (elt_input){in[i].managed.dl_tensor.data, s->in[i], 0};
        if (!(is_number(&in[i]) ? round_number(&in[i], s->in[i])
                                : as_row(&in[i], like, s->in[i], &input->stride)))
            return false;
    }
    return true;
}

static bool set_output(PyObject *result, bool is_new, const operand *like, elt_call *call) {
    call->n = count_elements(like);
    if (is_new && !like->tensor) {
        call->out.data = PyArray_DATA((PyArrayObject *)result);
        return true;
    }
    operand y;
    if (!read_either(result, &y) || y.is_read_only)
        return false;
    call->out.data = y.managed.dl_tensor.data;
    return as_row(&y, like, call->out.dtype, &call->out.stride);
}

static bool read_tier(PyObject *given, elt_tier *tier) {
    static _Atomic(PyObject *) usual; /* as the default argument is interned, it is this object */
    if (given == usual)
        return true;
    if (!usual)
        usual = PyUnicode_InternFromString("accurate");
    if (to_tier(given, tier))
        return true;
    PyErr_Clear();
    return false;
}

static PyThreadState *release_gil(size_t n) {
    return n >= FEWEST_TO_RELEASE_GIL ? PyEval_SaveThread() : NULL;
}

static bool finish(PyThreadState *thread, elt_status status) {
    if (thread)
        PyEval_RestoreThread(thread);
    return status == ELT_OK;
}

static bool run(const elt_call *call) {
    PyThreadState *thread = release_gil(call->n);
    return finish(thread, elt_apply(call));
}

/* Arrays in other orders are left out, as the long way may give the result theirs. */
static bool may_broadcast(const operand *in, const operand *like, const elt_signature *s) {
    bool may = true;
    for (uint32_t i = 0; may && i < s->inputs; i++)
        may = !is_number(&in[i]) && is_of_kind(&in[i], like, s->in[i]) && in[i].is_in_c_order &&
              in[i].managed.dl_tensor.ndim <= like->managed.dl_tensor.ndim;
    return may;
}

static bool run_broadcast(const elt_call *call, const operand *in, uint32_t count,
                          PyObject *result) {
    operand y;
    if (!read_either(result, &y))
        return false;
    const DLManagedTensor *inputs[ELT_MAX_INPUTS], *output = &y.managed;
    list_tensors(in, (int)count, 0, inputs);
    PyThreadState *thread = release_gil(count_elements(&y));
    return finish(thread, elt_apply_tensors(call, inputs, count, &output, 1, 0));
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
    operand in[ELT_MAX_INPUTS];
    const operand *like = read_inputs(args[OPERANDS], op->inputs, in);
    if (!like || !elt_is_float(elt_dtype_entry(like->type.dtype)))
        Py_RETURN_NONE;
    const elt_signature *s = &elt_planned_cell(&elt_cpu, call.op, like->type.dtype)->signature;
    const bool are_rows = set_inputs(in, like, s, &call);
    /* A tensor that is written to must count a version, and a new one gets the input's dtype. */
    if (!(are_rows || (out == Py_None && may_broadcast(in, like, s))) ||
        (like->tensor && (out != Py_None || s->out[0] != like->type.dtype)))
        Py_RETURN_NONE;

    call.out.dtype = s->out[0];
    PyObject *result = out != Py_None ? Py_NewRef(out)
                       : like->tensor ? new_tensor_like(like->tensor)
                                      : new_array_like(like, s->out[0]);
    if (!result || (are_rows ? set_output(result, out == Py_None, like, &call) && run(&call)
                             : run_broadcast(&call, in, op->inputs, result)))
        return result;
    Py_DECREF(result);
    Py_RETURN_NONE;
}
