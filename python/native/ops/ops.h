/* The module's calls for single ops; elemtune/_native.pyi has their signatures. */
#pragma once

#include <Python.h>

PyObject *ops(PyObject *module, PyObject *unused);
PyObject *numpy_names(PyObject *module, PyObject *unused);
PyObject *explain(PyObject *module, PyObject *args);
PyObject *plan(PyObject *module, PyObject *args);
PyObject *apply(PyObject *module, PyObject *args);
PyObject *short_call(PyObject *module, PyObject *const *args, Py_ssize_t count);
