/* The module's calls that change NumPy's ufuncs; elemtune/_native.pyi has their signatures. */
#pragma once

#include <Python.h>

PyObject *take_loop(PyObject *module, PyObject *args);
PyObject *return_loops(PyObject *module, PyObject *unused);
