/* Describes the ops, and plans and makes any call of one. */
#include "python/native/ops/ops.h"

#include "elemtune/dlpack.h"
#include "expr/names.h"
#include "python/native/arguments.h"
#include "python/native/operands.h"
#include "runtime/arrays/operands.h"
#include "runtime/base/error.h"
#include "runtime/registry/rules.h"

static int to_params(PyObject *tuple, void *target) {
    _Static_assert(ELT_MAX_PARAMS == 4, "one converter for each");
    elt_params *params = target;
    double *v = params->values;
    if (!PyArg_ParseTuple(tuple, "|dddd", v, v + 1, v + 2, v + 3))
        return 0;
    params->size = offsetof(elt_params, values) + (size_t)PyTuple_Size(tuple) * sizeof *v;
    return 1;
}

static int to_pointer(PyObject *object, void *target) {
    *(void **)target = PyLong_AsVoidPtr(object);
    return !PyErr_Occurred();
}

static int to_op(PyObject *number, void *op) {
    if (PyArg_Parse(number, "i", op) && elt_check_op(*(elt_op *)op) != ELT_OK)
        raise_error(ELT_ERROR_UNKNOWN);
    return !PyErr_Occurred();
}

/* ---- Descriptions ---- */

/* The fields of Description, in elemtune/_calls/descriptions.py. */
static PyObject *describe(elt_op op) {
    const elt_op_def *def = elt_op_info(op);
    const elt_params *defaults = def->default_params;
    PyObject *inputs = PyList_New(0), *outputs = PyList_New(0), *params = PyList_New(0);
    for (uint32_t i = 0; i < def->inputs; i++)
        append(&inputs, PyBool_FromLong(def->in[i].dtype == ELT_AS_BOOL));
    for (uint32_t i = 0; i < def->outputs; i++)
        append(&outputs, PyBool_FromLong(def->out[i] == ELT_AS_BOOL));
    for (uint32_t i = 0; i < elt_param_count(def); i++)
        append(&params, Py_BuildValue("sd", def->param_names[i], defaults->values[i]));
    return Py_BuildValue("isNNNNN", op, def->name, PyBool_FromLong(elt_is_builtin_op(op)), inputs,
                         outputs, params, PyBool_FromLong(def->traits & ELT_TRAIT_CHANGES_DTYPE));
}

PyObject *ops(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    const elt_status status = elt_init();
    PyObject *list = status == ELT_OK ? PyList_New(0) : raise_error(status);
    for (elt_op op = 1; list && op < elt_op_end(); op++)
        if (!elt_is_reduction(op))
            append(&list, describe(op));
    return list;
}

PyObject *numpy_names(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    PyObject *list = PyList_New(0);
    for (const elt_alias *alias = elt_numpy_names; alias->name; alias++)
        append(&list, Py_BuildValue("si", alias->name, alias->op));
    return list;
}

PyObject *explain(PyObject *module, PyObject *args) {
    (void)module;
    const char *op;
    elt_dtype dtype = ELT_DTYPE_NONE;
    elt_call call = ELT_CALL_INIT;
    if (!PyArg_ParseTuple(args, "sO&O&O&", &op, to_dtype, &dtype, to_count, &call.n, to_tier,
                          &call.tier))
        return NULL;
    elt_status status = elt_find_op(op, &call.op);
    if (status != ELT_OK || (status = elt_result_dtype(call.op, dtype, &call.out.dtype)) != ELT_OK)
        return raise_error(status);
    const elt_signature given = elt_signature_of(call.op, dtype);
    for (uint32_t i = 0; i < given.inputs; i++)
        elt_input_of(&call, i)->dtype = given.in[i];
    call.second_out.dtype = given.out[1] == given.out[0] ? call.out.dtype : given.out[1];
    elt_explanation found = {.size = sizeof found};
    status = elt_explain(&call, &found);
    return status ? raise_error(status)
                  : Py_BuildValue("ssyi", found.variant, found.source, found.table, found.threads);
}

/* ---- Calls ---- */

PyObject *plan(PyObject *module, PyObject *args) {
    _Static_assert(ELT_MAX_INPUTS == 3 && ELT_MAX_OUTPUTS == 2, "one converter for each");
    (void)module;
    elt_op op;
    elt_promotion rules;
    PyObject *inputs, *outputs;
    elt_type in[ELT_MAX_INPUTS] = {{0}};
    elt_dtype out[ELT_MAX_OUTPUTS] = {ELT_DTYPE_NONE};
    if (!PyArg_ParseTuple(args, "O&O&OO", to_op, &op, to_rules, &rules, &inputs, &outputs) ||
        !PyArg_ParseTuple(inputs, "O&|O&O&", to_type, in, to_type, in + 1, to_type, in + 2) ||
        !PyArg_ParseTuple(outputs, "O&|O&", to_dtype, out, to_dtype, out + 1))
        return NULL;
    elt_call_plan found;
    const elt_status status = elt_plan_call(rules, op, in, out, &found);
    if (status != ELT_OK)
        return raise_error(status);
    const elt_signature kernel = elt_signature_of(op, found.work);
    return Py_BuildValue("sNNN", elt_dtype_info(found.work)->name,
                         dtype_names(found.results, kernel.outputs),
                         PyBool_FromLong(found.takes_arrays),
                         dtype_names(kernel.out, found.fills_outputs ? 0 : kernel.outputs));
}

/* An op without inputs gets one all the same, which holds its value. */
PyObject *apply(PyObject *module, PyObject *args) {
    (void)module;
    elt_call call = ELT_CALL_INIT;
    elt_params params;
    PyObject *given;
    if (!PyArg_ParseTuple(args, "O&O!O&O&O&", to_op, &call.op, &PyTuple_Type, &given, to_params,
                          &params, to_tier, &call.tier, to_pointer, &call.stream))
        return NULL;
    const elt_op_def *op = elt_op_info(call.op);
    const int outputs = (int)op->outputs, count = outputs + (op->inputs ? (int)op->inputs : 1);
    operand all[ELT_MAX_OUTPUTS + ELT_MAX_INPUTS];
    const DLManagedTensor *tensors[ELT_MAX_OUTPUTS + ELT_MAX_INPUTS];
    if (!read_operands(given, count, all))
        return NULL;
    const uint64_t flags = list_tensors(all, count, outputs, tensors);
    const DLTensor *value = &all[outputs].managed.dl_tensor;
    call.params = op->inputs == 0       ? (void *)((char *)value->data + value->byte_offset)
                  : elt_param_count(op) ? &params
                                        : NULL;

    const unsigned spoilt = elt_spoilt_runs;
    PyThreadState *thread = PyEval_SaveThread();
    const elt_status status =
        elt_apply_tensors(&call, tensors + outputs, op->inputs, tensors, outputs, flags);
    PyEval_RestoreThread(thread);
    return result_of_run(status, spoilt);
}
