/* The module's calls for expressions; elemtune/_native.pyi has their signatures. */
#pragma once

#include <Python.h>

PyObject *variables_of(PyObject *module, PyObject *args);
PyObject *compile_formula(PyObject *module, PyObject *args);
PyObject *explain_formula(PyObject *module, PyObject *args);
PyObject *run_formula(PyObject *module, PyObject *args);
PyObject *run_again(PyObject *module, PyObject *const *args, Py_ssize_t count);

int to_expr(PyObject *capsule, void *expr);
