/* The few parts of NumPy's binary interface that we use. They are the same in every NumPy 2, so the
 * package builds without NumPy. Of each struct, only the start is declared. */
#pragma once

#include <Python.h>
#include <stdbool.h>

#include "elemtune.h"

typedef struct {
    PyObject head;
    PyTypeObject *scalar_type;
    char kind, letter, byte_order, unused;
    int type_number;
} numpy_dtype;

enum { NUMPY_C_ORDER = 0x1, NUMPY_ALIGNED = 0x100, NUMPY_WRITEABLE = 0x400 };

typedef struct {
    PyObject head;
    char *data;
    int ndim;
    Py_ssize_t *shape, *steps;
    PyObject *base;
    numpy_dtype *dtype;
    int flags; /* negative for a broadcast view that warns when it is written */
} numpy_array;

/* Operand k has *count elements, steps[k] bytes apart. The inputs come first. */
typedef void numpy_loop(char **operands, const Py_ssize_t *count, const Py_ssize_t *steps,
                        void *data);

typedef struct {
    PyObject head;
    int inputs, outputs, operands, identity;
    void *loops, *data;
    int loop_count, flags;
    const void *name, *types, *doc, *memory, *owner;
    PyObject *user_loops; /* NULL, or a dict from type numbers to capsules of numpy_user_loop */
} numpy_ufunc;

typedef struct numpy_user_loop {
    numpy_loop *loop;
    void *data;
    int *types;
    struct numpy_user_loop *next;
} numpy_user_loop;

typedef struct {
    PyTypeObject *array_type, *ufunc_type;
    PyObject *(*dtype_from_number)(int type_number);
    PyObject *(*new_array)(PyTypeObject *type, PyObject *stolen_dtype, int ndim,
                           const Py_ssize_t *shape, const Py_ssize_t *steps, void *data, int flags,
                           PyObject *parent);
    int (*register_loop)(numpy_ufunc *, int type_number, numpy_loop *, const int *types,
                         void *data);
    int (*replace_loop)(numpy_ufunc *, numpy_loop *, const int *types, numpy_loop **replaced);
} numpy_api;

/* All NULL until bind_numpy succeeds. */
extern numpy_api numpy;

/* Takes the module numpy._core._multiarray_umath, and gives whether its interface is this one. */
PyObject *bind_numpy(PyObject *module, PyObject *core);

/* For NumPy's own floats and bool; other dtypes give ELT_DTYPE_NONE or -1. */
elt_dtype dtype_from_numpy(const numpy_dtype *dtype);
int numpy_type_number(elt_dtype dtype);
