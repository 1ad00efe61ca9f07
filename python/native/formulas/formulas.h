/* The module's calls for expressions; elemtune/_native.pyi has their signatures. */
#pragma once

#include "python/native/operands.h"

PyObject *variables_of(PyObject *module, PyObject *args);
PyObject *compile_formula(PyObject *module, PyObject *args);
PyObject *explain_formula(PyObject *module, PyObject *args);
PyObject *result_shapes(PyObject *module, PyObject *args);
PyObject *run_formula(PyObject *module, PyObject *args);
PyObject *run_again(PyObject *module, PyObject *const *args, Py_ssize_t count);

/* A compiled formula, with what it takes and gives. */
typedef struct {
    elt_expr *expr;
    int inputs, outputs;
    bool reduces;
    elt_type types[ELT_EXPR_MAX_VARIABLES];
    elt_dtype results[ELT_EXPR_MAX_OUTPUTS];
} program;

/* From the capsule that compile_formula gave. */
int to_program(PyObject *capsule, void *target);

/* The operands have the outputs first. Other threads run meanwhile. */
elt_status run_program(const program *p, const operand *all);
