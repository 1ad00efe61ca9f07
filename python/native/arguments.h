/* What the module's files share: errors, lists, and converters for PyArg_ParseTuple. */
#pragma once

#include <Python.h>

#include "expr/promotion.h"

/* Raises the runtime's last error. */
PyObject *raise_error(elt_status status);
PyObject *none_or_error(elt_status status);

/* The same, given elt_spoilt_runs as it was before the run. An exception that did not come before
 * all writing has the attribute may_have_written. */
PyObject *result_of_run(elt_status status, unsigned spoilt_before);

/* Takes over the item. On any failure the list becomes NULL, and stays so. */
void append(PyObject **list, PyObject *item);

PyObject *dtype_names(const elt_dtype *dtypes, size_t count);

/* The converters return 0 on failure. */
int to_tier(PyObject *object, void *tier);
int to_count(PyObject *object, void *count);
int to_dtype(PyObject *name, void *dtype);           /* None leaves it as it is */
int to_type(PyObject *pair, void *target);           /* of a dtype and an elt_variable_kind */
int to_rules(PyObject *default_float, void *target); /* PyTorch's; or None, for NumPy's rules */
