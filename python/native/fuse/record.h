/* Notes a call on stand-ins for later where a formula can make it, and else leaves it to NumPy. */
#pragma once

#include "python/native/fuse/trace.h"

typedef struct {
    PyObject *function, *arguments;
    PyObject *keywords; /* or NULL */
    bool may_write;     /* to an argument */
    int own_references; /* that the call itself has to its first argument, at a guess */

    /* For a call that writes the result of an op to an array: the op, its inputs and the array. */
    PyObject *op, *inputs, *target;
} request;

/* `self` is a stand-in among the arguments, or was one. */
PyObject *serve(PyObject *self, const request *q);

/* Whether `view[...] = value` is taken care of. If not, there may be an exception. */
bool write_later(trace *t, PyObject *view, PyObject *value);

/* Under np.errstate(over="raise") and the like, only NumPy's own loops do what is asked. */
bool ignores_flags(const trace *t);
