/* The runtime's calls for Python. */
#include "python/native/arguments.h"

#include "elemtune/dlpack.h"
#include "expr/names.h"
#include "python/native/formulas/expressions.h"
#include "python/native/numpy/ufunc_loops.h"
#include "python/native/numpy_api.h"
#include "python/native/ops/short_call.h"
#include "runtime/api/check.h"
#include "runtime/api/start.h"
#include "runtime/arrays/operands.h"
#include "runtime/base/lock.h"
#include "runtime/base/settings.h"
#include "runtime/registry/rules.h"
#include "runtime/table/locate.h"

/* ---- Converters for PyArg_ParseTuple, which return 0 on failure ---- */

typedef struct {
    DLManagedTensor tensors[ELT_MAX_INPUTS];
    const DLManagedTensor *pointers[ELT_MAX_INPUTS];
    size_t count;
    uint64_t flags; /* of all of them together */
} operands;

static int add_operand(PyObject *pair, void *target) {
    operands *list = target;
    list->pointers[list->count] = &list->tensors[list->count];
    return read_capsule(pair, &list->tensors[list->count++].dl_tensor, &list->flags);
}

static int to_operands(PyObject *tuple, void *list) {
    _Static_assert(ELT_MAX_INPUTS == 3, "one converter for each");
    return PyArg_ParseTuple(tuple, "O&|O&O&", add_operand, list, add_operand, list, add_operand,
                            list);
}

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

/* The fields of _ops.Description. */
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
    return Py_BuildValue("isNNNNNN", op, def->name, PyBool_FromLong(elt_is_builtin_op(op)), inputs,
                         outputs, params, PyBool_FromLong(def->traits & ELT_TRAIT_KEEPS_INTEGERS),
                         PyBool_FromLong(def->traits & ELT_TRAIT_CHANGES_DTYPE));
}

static PyObject *ops(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    const elt_status status = elt_init();
    PyObject *list = status == ELT_OK ? PyList_New(0) : raise_error(status);
    for (elt_op op = 1; list && op < elt_op_end(); op++)
        append(&list, describe(op));
    return list;
}

static PyObject *numpy_names(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    PyObject *list = PyList_New(0);
    for (const elt_alias *alias = elt_numpy_names; alias->name; alias++)
        append(&list, Py_BuildValue("si", alias->name, alias->op));
    return list;
}

/* Gives a call the narrowest outputs that hold its results. */
static elt_status choose_outputs(elt_call *call) {
    elt_dtype dtype;
    call->out.dtype = elt_op_info(call->op)->inputs ? ELT_F32 : call->in[0].dtype;
    const elt_status status = elt_find_kernel_dtype(call, &dtype);
    if (status != ELT_OK)
        return status;
    const elt_signature kernel = elt_signature_of(call->op, dtype);
    for (uint32_t i = 0; i < kernel.outputs; i++)
        elt_output_of(call, i)->dtype = kernel.out[i];
    return ELT_OK;
}

static PyObject *result_dtypes(PyObject *module, PyObject *args) {
    (void)module;
    elt_call call = ELT_CALL_INIT;
    if (!PyArg_ParseTuple(args, "O&O&|O&O&", to_op, &call.op, to_dtype, &call.in[0].dtype, to_dtype,
                          &call.in[1].dtype, to_dtype, &call.third_in.dtype))
        return NULL;
    const elt_status status = choose_outputs(&call);
    PyObject *names = status == ELT_OK ? PyList_New(0) : raise_error(status);
    for (uint32_t i = 0; names && i < elt_op_info(call.op)->outputs; i++)
        append(&names, PyUnicode_FromString(elt_dtype_info(elt_output_of(&call, i)->dtype)->name));
    return names;
}

static PyObject *explain(PyObject *module, PyObject *args) {
    (void)module;
    const char *op;
    Py_ssize_t n;
    elt_call call = ELT_CALL_INIT;
    if (!PyArg_ParseTuple(args, "sO&nO&", &op, to_dtype, &call.in[0].dtype, &n, to_tier,
                          &call.tier))
        return NULL;
    if (n < 0)
        return PyErr_Format(PyExc_ValueError, "n must be 0 or more, not %zd", n);
    call.n = (size_t)n;
    elt_status status = elt_find_op(op, &call.op);
    if (status != ELT_OK)
        return raise_error(status);
    const elt_signature kernel = elt_signature_of(call.op, call.in[0].dtype);
    for (uint32_t i = 0; i < kernel.inputs; i++)
        elt_input_of(&call, i)->dtype = kernel.in[i];
    elt_explanation found = {.size = sizeof found};
    status = choose_outputs(&call);
    if (status == ELT_OK)
        status = elt_explain(&call, &found);
    return status ? raise_error(status)
                  : Py_BuildValue("ssyi", found.variant, found.source, found.table, found.threads);
}

/* ---- Calls ---- */

/* An op without inputs gets one all the same, which holds its value. */
static PyObject *apply(PyObject *module, PyObject *args) {
    (void)module;
    elt_call call = ELT_CALL_INIT;
    elt_params params;
    operands in = {.count = 0}, out = {.count = 0};
    if (!PyArg_ParseTuple(args, "O&O&O&O&O&O&", to_op, &call.op, to_operands, &in, to_operands,
                          &out, to_params, &params, to_tier, &call.tier, to_pointer, &call.stream))
        return NULL;
    if (elt_param_count(elt_op_info(call.op)) > 0)
        call.params = &params;
    if (elt_op_info(call.op)->inputs == 0) {
        call.params = (char *)in.tensors[0].dl_tensor.data + in.tensors[0].dl_tensor.byte_offset;
        in.count = 0;
    }

    PyThreadState *thread = PyEval_SaveThread();
    const elt_status status =
        elt_apply_tensors(&call, in.pointers, in.count, out.pointers, out.count, out.flags);
    PyEval_RestoreThread(thread);
    return none_or_error(status);
}

static PyObject *set_threads(PyObject *module, PyObject *args) {
    (void)module;
    int threads;
    return PyArg_ParseTuple(args, "i", &threads) ? none_or_error(elt_set_threads(threads)) : NULL;
}

static PyObject *widest_isa(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return PyUnicode_FromString(elt_isa_name(elt_get_settings()->widest_isa));
}

/* Searches the usual places again, as at start-up. */
static PyObject *find_tables(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    elt_layers found;
    elt_notes ignored = {.length = 0};
    elt_lock();
    const elt_status status = elt_locate_tables(&found, &ignored);
    if (status == ELT_OK)
        elt_adopt_tables(&found);
    elt_unlock();
    return none_or_error(status);
}

static PyObject *load(PyObject *args, elt_status (*loader)(const char *path)) {
    const char *path;
    return PyArg_ParseTuple(args, "y", &path) ? none_or_error(loader(path)) : NULL;
}

static PyObject *load_table(PyObject *module, PyObject *args) {
    return (void)module, load(args, elt_load_table);
}

static PyObject *load_plugin(PyObject *module, PyObject *args) {
    return (void)module, load(args, elt_load_plugin);
}

static PyMethodDef functions[] = {
    {"apply", apply, METH_VARARGS, NULL},
    {"ops", ops, METH_NOARGS, NULL},
    {"result_dtypes", result_dtypes, METH_VARARGS, NULL},
    {"explain", explain, METH_VARARGS, NULL},
    {"set_threads", set_threads, METH_VARARGS, NULL},
    {"load_table", load_table, METH_VARARGS, NULL},
    {"load_plugin", load_plugin, METH_VARARGS, NULL},
    {"numpy_names", numpy_names, METH_NOARGS, NULL},
    {"variables_of", variables_of, METH_VARARGS, NULL},
    {"compile_formula", compile_formula, METH_VARARGS, NULL},
    {"run_formula", run_formula, METH_VARARGS, NULL},
    {"run_again", (PyCFunction)(void (*)(void))run_again, METH_FASTCALL, NULL},
    {"explain_formula", explain_formula, METH_VARARGS, NULL},
    {"numpy_array_type", numpy_array_type, METH_NOARGS, NULL},
    {"short_call", (PyCFunction)(void (*)(void))short_call, METH_FASTCALL, NULL},
    {"widest_isa", widest_isa, METH_NOARGS, NULL},
    {"find_tables", find_tables, METH_NOARGS, NULL},
    {"take_loop", take_loop, METH_VARARGS, NULL},
    {"return_loops", return_loops, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL}};

/* The runtime is safe from any thread, and _accelerate.py holds a lock while it changes loops. */
static PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL}};

PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "elemtune._native",
                                     .m_methods = functions, .m_slots = slots};
    return PyModuleDef_Init(&definition);
}
