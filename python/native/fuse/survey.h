/* Looks through all that a function can reach by name, before it is given stand-ins.
 *
 * Waiting is right only if no code can tell a stand-in from an array, and none can write to an
 * argument's memory by another way. _fuse/sights.py judges each kind of object once; this walks the
 * objects anew at each call, since any of them may have changed. */
#pragma once

#include "python/native/fuse/graph.h"

/* Gives None if all is harmless, else the first object that is not; or NULL with an exception.
 * `memory` is that of the arrays that get stand-ins, which are not among the roots. */
PyObject *find_obstacle(PyObject *sights, PyObject *const *roots, int root_count,
                        const extent *memory, int extent_count);

/* The module's call: (sights, roots). */
PyObject *survey(PyObject *module, PyObject *args);
