#pragma once

#include <Python.h>

/* elemtune/_native.pyi has its signature. */
PyObject *short_call(PyObject *module, PyObject *const *args, Py_ssize_t count);
