/* One call of a fused function, and the stand-ins that it is given in place of arrays.
 *
 * A stand-in does not outlive its use. When code that we cannot follow is to get its memory, and
 * when the call ends, the very object turns into an ordinary array. Functions that return bool give
 * false with an exception if they fail. */
#pragma once

#include "python/native/fuse/graph.h"

typedef struct stand_in stand_in;

typedef struct {
    graph graph;
    stand_in *stand_ins;

    /* The function may store a stand-in where other threads find it. As a pass lets go of the GIL,
     * threads take turns. Once another has asked for one, each turn makes arrays of all stand-ins.
     */
    unsigned long caller, user;
    int depth; /* of the user's turn, or 0 between turns */
    bool is_shared;

    /* A write waits for the next op, by when the statement's temporaries are gone. */
    node *to_write;
    PyArrayObject *written;

    npy_intp largest_argument;
    int small_steps; /* in a row */
} trace;

struct stand_in {
    PyObject head;
    node *node; /* NULL if it could not be computed when its call ended */
    trace *trace;
    stand_in *next, **link;
};

extern PyTypeObject *stand_in_type;
extern size_t stand_in_bytes; /* those of an array object */

static inline stand_in *as_stand_in(PyObject *object) {
    return Py_TYPE(object) == stand_in_type ? (stand_in *)object : NULL;
}

/* Takes over the node, which may be NULL after a failure. */
PyObject *new_stand_in(trace *t, node *n);
void free_stand_in(PyObject *self);

/* Takes over the node, which may be NULL, and lets go of the one before. */
void hold(stand_in *s, node *n);

/* Comes before any use of a stand-in, and `leave` after. Gives its trace; or NULL, with an
 * exception or because the object is an array by now. */
trace *enter(PyObject *object);
static inline void leave(trace *t) { t->depth--; }

/* The last turn is that of the caller's thread, once the function has returned. */
void enter_for_good(trace *t);

bool finish_write(trace *t);

/* Turns every stand-in of this memory into an array. */
bool expose(trace *t, extent memory);
bool expose_all(trace *t);

/* Leaves no stand-in in the trace, even if it fails. */
bool end_trace(trace *t);
