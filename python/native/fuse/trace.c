#include "python/native/fuse/trace.h"

#include <pythread.h>
#include <string.h>
#include <time.h>

#include "python/native/fuse/compute.h"

PyTypeObject *stand_in_type;
size_t stand_in_bytes;

/* ---- Stand-ins ---- */

void hold(stand_in *s, node *n) {
    node *old = s->node;
    if ((s->node = n))
        n->is_held = true;
    if (old) {
        old->is_held = false;
        s->trace->graph.orphans += old->references > 1 && old->array &&
                                   size_of(&old->shape) > SHORT_ARRAY && is_private(old->array);
        release(&s->trace->graph, old);
    }
}

PyObject *new_stand_in(trace *t, node *n) {
    stand_in *s = n ? (stand_in *)PyType_GenericAlloc(stand_in_type, 0) : NULL;
    if (!s) {
        release(&t->graph, n);
        return NULL;
    }
    s->trace = t;
    s->link = &t->stand_ins;
    if ((s->next = t->stand_ins))
        s->next->link = &s->next;
    t->stand_ins = s;
    hold(s, n);
    return &s->head;
}

static void detach(stand_in *s) {
    if (!s->trace)
        return;
    if ((*s->link = s->next))
        s->next->link = s->link;
    hold(s, NULL);
    s->trace = NULL;
}

void free_stand_in(PyObject *self) {
    detach((stand_in *)self);
    PyObject_Free(self);
    Py_DECREF((PyObject *)stand_in_type);
}

/* The program may have put the stand-in anywhere, so it keeps its address and trades its type and
 * its fields with an array that nothing else refers to. Both types have the same size and
 * allocator, which has_stand_in_type sees to. */
static bool become_array(stand_in *s) {
    PyArrayObject *array = s->node->array;
    const bool is_unshared = s->node->references == 1 && Py_REFCNT((PyObject *)array) == 1;
    PyObject *donor = is_unshared ? Py_NewRef((PyObject *)array) : PyArray_View(array, NULL, NULL);
    if (!donor)
        return false;
    detach(s);
    const size_t bytes = stand_in_bytes - sizeof(PyObject);
    memcpy(&s->head + 1, donor + 1, bytes);
    memset(donor + 1, 0, bytes);
    Py_SET_TYPE(&s->head, &PyArray_Type);
    Py_SET_TYPE(donor, stand_in_type);
    Py_DECREF(donor);
    return true;
}

/* ---- The trace ---- */

bool finish_write(trace *t) {
    node *value = t->to_write;
    PyArrayObject *array = t->written;
    if (!value)
        return true;
    t->to_write = NULL;
    bool fine = compute_readers(&t->graph, extent_of(array));
    if (fine && value->statement && value->references > 1) /* others need it after the write */
        fine = compute(&t->graph, value);
    fine = fine && compute_into(&t->graph, &value, &array, 1);
    release(&t->graph, value);
    Py_DECREF((PyObject *)array);
    return fine;
}

/* Takes the turn, or else lets other threads run for a moment, during which the trace may end. */
static bool takes_turn(trace *t, unsigned long thread) {
    if (t->depth == 0 || t->user == thread) {
        t->user = thread;
        t->depth++;
        return true;
    }
    PyThreadState *state = PyEval_SaveThread();
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    PyEval_RestoreThread(state);
    return false;
}

static trace *refuse(const char *why) { return PyErr_SetString(PyExc_RuntimeError, why), NULL; }

trace *enter(PyObject *object) {
    const unsigned long thread = PyThread_get_thread_ident();
    for (const stand_in *s; (s = as_stand_in(object));) {
        trace *t = s->trace;
        if (!t)
            return refuse("a fused function failed to compute this array");
#ifdef Py_GIL_DISABLED /* turns rest on the GIL */
        if (t->caller != thread)
            return refuse("this array belongs to a fused function that another thread still runs");
#endif
        t->is_shared |= t->caller != thread;
        if (!takes_turn(t, thread))
            continue;
        const bool fine = t->is_shared && t->depth == 1 ? expose_all(t) : finish_write(t);
        if (fine && as_stand_in(object))
            return t;
        leave(t);
        break;
    }
    return NULL;
}

void enter_for_good(trace *t) {
    while (!takes_turn(t, t->caller)) {
    }
}

static bool expose_within(trace *t, const extent *memory) {
    for (stand_in *s = t->stand_ins, *next; s; s = next) {
        next = s->next;
        PyArrayObject *array = s->node->array;
        if (array && (!memory || extents_meet(extent_of(array), *memory)) && !become_array(s))
            return false;
    }
    return true;
}

/* What overlaps an exposed array can be written through it, and so is exposed too. */
static bool widen(const trace *t, extent *memory) {
    const extent before = *memory;
    for (const stand_in *s = t->stand_ins; s; s = s->next) {
        const extent e = s->node->array ? extent_of(s->node->array) : *memory;
        if (extents_meet(e, *memory))
            *memory = (extent){e.start < memory->start ? e.start : memory->start,
                               e.end > memory->end ? e.end : memory->end};
    }
    return before.start != memory->start || before.end != memory->end;
}

bool expose(trace *t, extent memory) {
    while (widen(t, &memory)) {
    }
    return compute_readers(&t->graph, memory) && expose_within(t, &memory);
}

bool expose_all(trace *t) {
    return finish_write(t) && compute_all(&t->graph) && expose_within(t, NULL);
}

bool end_trace(trace *t) {
    const bool fine = expose_all(t);
    while (t->stand_ins)
        detach(t->stand_ins);
    return fine;
}
