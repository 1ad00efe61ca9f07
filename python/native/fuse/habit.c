#include "python/native/fuse/habit.h"

enum {
    CALLS_WITHOUT = 255,    /* after which it is tried again, as it may have changed */
    BYTES_PER_STEP = 16384, /* that NumPy writes and reads in the time that we take to note one */
};

/* It lies in the context's bytearray. */
typedef struct {
    uint64_t circumstances, calls_without;
} habit;

static habit *habit_of(PyObject *context) {
    return (habit *)PyByteArray_AsString(PyTuple_GetItem(context, CONTEXT_HABIT));
}

static uint64_t trait_of(PyObject *value) {
    if (!PyArray_CheckExact(value))
        return PyFloat_Check(value) || PyArray_IsScalar(value, Inexact) ? 0 : (uintptr_t)value;
    PyArrayObject *array = (PyArrayObject *)value;
    return (uintptr_t)PyArray_DESCR(array)->typeobj + __builtin_clzll(PyArray_SIZE(array) | 1);
}

uint64_t circumstances_of(PyObject *const *values, Py_ssize_t count) {
    uint64_t hash = count;
    for (Py_ssize_t i = 0; i < count; i++)
        hash = (hash ^ trait_of(values[i])) * 0x9e3779b97f4a7c15;
    return hash;
}

bool goes_without(PyObject *context, uint64_t circumstances) {
    habit *h = habit_of(context);
    const uint64_t left = h->circumstances == circumstances ? h->calls_without : 0;
    if (left > 0)
        h->calls_without = left - 1;
    return left > 0;
}

void note_gain(const graph *g, uint64_t circumstances) {
    const bool has_gained = g->has_own_bits || g->saved_bytes > (double)g->steps * BYTES_PER_STEP ||
                            PyTuple_GetItem(g->context, CONTEXT_KEEPS_BITS) == Py_True;
    *habit_of(g->context) = (habit){circumstances, has_gained ? 0 : CALLS_WITHOUT};
}
