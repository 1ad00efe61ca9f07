/* Remembers that a function gained nothing from its stand-ins, so that its next calls can go
 * without. It used only ops whose bits are NumPy's, or it would count as having gained. */
#pragma once

#include "python/native/fuse/graph.h"

/* A hash of what is likely to decide a function's way: its arrays' dtypes and rough sizes, and its
 * arguments that are not floats. */
uint64_t circumstances_of(PyObject *const *values, Py_ssize_t count);

bool goes_without(PyObject *context, uint64_t circumstances);
void note_gain(const graph *g, uint64_t circumstances);
