/* Leaves a call to NumPy. */
#pragma once

#include "python/native/fuse/trace.h"

/* Calls the function with a computed array for each stand-in, and gives stand-ins for the arrays
 * that come back. `keywords` may be NULL. */
PyObject *forward(trace *t, PyObject *function, PyObject *arguments, PyObject *keywords,
                  bool may_write);

/* Whether it is None, a string or a number, and so holds no array and runs no program's code. */
bool is_inert(PyObject *object);
