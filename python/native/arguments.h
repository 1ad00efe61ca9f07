/* What the module's files share: errors, lists, and converters for PyArg_ParseTuple. */
#pragma once

#include <Python.h>
#include <dlpack/dlpack.h>

#include "elemtune.h"

/* Raises the runtime's last error. */
PyObject *raise_error(elt_status status);
PyObject *none_or_error(elt_status status);

/* Takes over the item. On any failure the list becomes NULL, and stays so. */
void append(PyObject **list, PyObject *item);

/* From a capsule, which is only borrowed, and whether its 16-bit integers are really bfloat16. Its
 * flags are added to `flags`. Like the converters, this returns 0 on failure. */
int read_capsule(PyObject *pair, DLTensor *tensor, uint64_t *flags);

int to_tier(PyObject *object, void *tier);
int to_dtype(PyObject *name, void *dtype);
