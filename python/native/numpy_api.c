#define DEFINE_NUMPY_API
#include "python/native/numpy_api.h"

#include <stdatomic.h>

static bool is_imported(const char *module) {
    PyObject *name = PyUnicode_FromString(module);
    PyObject *found = name ? PyImport_GetModule(name) : NULL;
    Py_XDECREF(name);
    Py_XDECREF(found);
    return found != NULL;
}

bool bind_numpy(void) {
    static atomic_bool is_bound;
    if (is_bound)
        return true;
    if (is_imported("numpy._core._multiarray_umath") && _import_array() == 0 &&
        _import_umath() == 0) {
        is_bound = true;
        return true;
    }
    PyErr_Clear(); /* another major version, whose arrays we read through DLPack */
    return false;
}

PyObject *numpy_array_type(PyObject *module, PyObject *unused) {
    (void)module, (void)unused;
    return Py_NewRef(bind_numpy() ? (PyObject *)&PyArray_Type : Py_None);
}
