/* A built-in op on plain NumPy arrays that need no broadcasting and no conversion. All else, errors
 * included, is left to the long way, which explains them. */
#include "python/native/ops/ops.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "python/native/operands.h"
#include "runtime/arrays/cast.h"
#include "runtime/arrays/operands.h"
#include "runtime/dispatch/dispatch.h"
#include "runtime/registry/rules.h"

/* A call on fewer elements is over before another thread could take the GIL. */
enum { FEWEST_TO_RELEASE_GIL = 512 };

static bool is_number(const operand *x) { return x->type.kind == ELT_VARIABLE_NUMBER; }

/* Whether it has this dtype and the shape of `like`, and its elements lie evenly apart. */
static bool as_row(const operand *x, const operand *like, elt_dtype dtype, int64_t *stride) {
    *stride = x->is_in_c_order ? 1 : x->strides[0];
    return x->type.dtype == dtype && have_one_shape(x, like) &&
           (x->is_in_c_order || x->managed.dl_tensor.ndim == 1);
}

/* Whether it is a real number that NumPy would round to this dtype without a word. */
static bool round_number(operand *x, elt_dtype dtype) {
    double value = x->element.re;
    if (x->type.dtype == ELT_I64)
        elt_cast(1, ELT_I64, &x->element, ELT_F64, &value);
    if (dtype == ELT_F32)
        memcpy(&x->element, &(float){(float)value}, sizeof(float));
    else
        x->element.re = value;
    return (x->type.dtype == ELT_F64 || x->type.dtype == ELT_I64) &&
           (dtype == ELT_F64 || (dtype == ELT_F32 && fabs(value) <= FLT_MAX));
}

/* Gives the first array of floats, whose dtype all numbers take; or NULL. */
static const operand *read_inputs(PyObject *given, uint32_t count, operand *in) {
    const operand *like = NULL;
    for (uint32_t i = count; i-- > 0;) {
        if (!read_plain_operand(PyTuple_GetItem(given, i), &in[i]))
            return NULL;
        if (!is_number(&in[i]) && elt_is_float(elt_dtype_entry(in[i].type.dtype)))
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

static bool set_output(PyObject *given, const operand *like, elt_dtype dtype, elt_call *call) {
    operand y;
    if (!read_plain_operand(given, &y) || y.is_read_only ||
        !as_row(&y, like, dtype, &call->out.stride))
        return false;
    const DLTensor *t = &y.managed.dl_tensor;
    call->out.data = t->data;
    call->out.dtype = dtype;
    call->n = 1;
    for (int i = 0; i < t->ndim; i++)
        call->n *= (size_t)t->shape[i];
    return true;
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
    operand in[ELT_MAX_INPUTS];
    const operand *like = read_inputs(args[OPERANDS], op->inputs, in);
    if (!like)
        Py_RETURN_NONE;
    const elt_signature *s = &elt_planned_cell(&elt_cpu, call.op, like->type.dtype)->signature;
    if (!set_inputs(in, like, s, &call))
        Py_RETURN_NONE;

    PyObject *result = out == Py_None ? new_array_like(like, s->out[0]) : Py_NewRef(out);
    if (!result || (set_output(result, like, s->out[0], &call) && run(&call)))
        return result;
    Py_DECREF(result);
    Py_RETURN_NONE;
}
