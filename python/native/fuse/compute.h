/* Computes pending nodes, by writing them out as a formula. All of these return false with an
 * exception if they fail. */
#pragma once

#include "python/native/fuse/graph.h"

/* A node that is not pending is left as it is. */
bool compute(graph *g, node *n);
bool compute_all(graph *g);

/* Computes what stand-ins hold and would read this memory for, so that it may be written. */
bool compute_readers(graph *g, extent memory);

/* Gives each array the value of its node, as if all were computed first. The nodes have the
 * arrays' dtypes and one shape, and no other pending node reads the arrays. */
bool compute_into(graph *g, node *const *nodes, PyArrayObject *const *arrays, int count);

/* Adds a line for `explain`, if that is the caller. */
void log_step(PyObject *context, const char *what, PyObject *subject);
