#pragma once

#include <Python.h>

/* The module's call that runs a fused function: (context, *arguments, **keywords). */
PyObject *call_fused(PyObject *module, PyObject *const *args, Py_ssize_t count, PyObject *names);
