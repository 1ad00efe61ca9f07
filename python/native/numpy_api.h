/* NumPy's C API for arrays and ufuncs, as it is in NumPy 2.0 and every later 2.x. The package never
 * imports NumPy, so none of it may be used before bind_numpy() has returned true. */
#pragma once

#include <Python.h>
#include <stdbool.h>
#include <stdio.h> /* which NumPy's headers need, and the limited Python.h leaves out */

#include "elemtune.h"

#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL elemtune_array_api
#define PY_UFUNC_UNIQUE_SYMBOL elemtune_ufunc_api
#ifndef DEFINE_NUMPY_API
#define NO_IMPORT
#endif
#include <numpy/arrayobject.h>
#include <numpy/ufuncobject.h>

/* Debian links the headers of its own NumPy into Python's folder. */
#if NPY_ABI_VERSION < 0x02000000
#error "These headers are of NumPy 1. Put numpy.get_include() before Python's include folder."
#endif

/* Whether the program has imported NumPy 2. It never raises, and is one load once it is true. */
bool bind_numpy(void);

/* The module's call that gives numpy.ndarray if bind_numpy() is true, and otherwise None. */
PyObject *numpy_array_type(PyObject *module, PyObject *unused);
