/* The module: its list of calls, and those that set up the runtime. */
#include "python/native/arguments.h"

#include "python/native/formulas/formulas.h"
#include "python/native/fuse/fused_call.h"
#include "python/native/fuse/survey.h"
#include "python/native/numpy/ufunc_loops.h"
#include "python/native/numpy_api.h"
#include "python/native/ops/ops.h"
#include "python/native/torch_api.h"
#include "runtime/api/start.h"
#include "runtime/base/settings.h"

static PyObject *set_threads(PyObject *module, PyObject *args) {
    (void)module;
    int threads;
    return PyArg_ParseTuple(args, "i", &threads) ? none_or_error(elt_set_threads(threads)) : NULL;
}

static PyObject *widest_isa(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return PyUnicode_FromString(elt_isa_name(elt_get_settings()->widest_isa));
}

static PyObject *find_tables(PyObject *module, PyObject *unused) {
    return (void)module, (void)unused, none_or_error(elt_find_tables_again());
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
    {"plan", plan, METH_VARARGS, NULL},
    {"explain", explain, METH_VARARGS, NULL},
    {"set_threads", set_threads, METH_VARARGS, NULL},
    {"load_table", load_table, METH_VARARGS, NULL},
    {"load_plugin", load_plugin, METH_VARARGS, NULL},
    {"numpy_names", numpy_names, METH_NOARGS, NULL},
    {"variables_of", variables_of, METH_VARARGS, NULL},
    {"compile_formula", compile_formula, METH_VARARGS, NULL},
    {"result_shapes", result_shapes, METH_VARARGS, NULL},
    {"run_formula", run_formula, METH_VARARGS, NULL},
    {"run_again", (PyCFunction)(void (*)(void))run_again, METH_FASTCALL, NULL},
    {"explain_formula", explain_formula, METH_VARARGS, NULL},
    {"numpy_array_type", numpy_array_type, METH_NOARGS, NULL},
    {"bind_pytorch", bind_pytorch, METH_O, NULL},
    {"short_call", (PyCFunction)(void (*)(void))short_call, METH_FASTCALL, NULL},
    {"call_fused", (PyCFunction)(void (*)(void))call_fused, METH_FASTCALL | METH_KEYWORDS, NULL},
    {"survey", survey, METH_VARARGS, NULL},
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
