#include "python/native/formulas/expressions.h"

#include <stdlib.h>

#include "expr/program.h"
#include "python/native/arguments.h"
#include "runtime/base/error.h"
#include "runtime/registry/registry.h"

static const char capsule_name[] = "elt_expr";

static void free_expr(PyObject *capsule) {
    elt_expr_free(PyCapsule_GetPointer(capsule, capsule_name));
}

int to_expr(PyObject *capsule, void *expr) {
    return (*(void **)expr = PyCapsule_GetPointer(capsule, capsule_name)) != NULL;
}

PyObject *variables_of(PyObject *module, PyObject *args) {
    (void)module;
    const char *text;
    elt_syntax syntax;
    if (!PyArg_ParseTuple(args, "s", &text))
        return NULL;
    const elt_status status = elt_parse(text, &syntax);
    if (status != ELT_OK)
        return raise_error(status);
    free(syntax.terms);
    PyObject *list = PyList_New(0);
    for (const elt_token *name = syntax.names; name < syntax.names + syntax.name_count; name++) {
        elt_fail_at(elt_fail(ELT_ERROR_UNKNOWN, "the name"), text, name->at);
        append(&list, Py_BuildValue("Ns", PyUnicode_FromStringAndSize(name->at, name->length),
                                    elt_last_error()));
    }
    return list;
}

PyObject *compile_formula(PyObject *module, PyObject *args) {
    (void)module;
    const char *text;
    PyObject *given;
    elt_tier tier;
    if (!PyArg_ParseTuple(args, "sO!O&", &text, &PyTuple_Type, &given, to_tier, &tier))
        return NULL;
    elt_variable variables[ELT_EXPR_MAX_VARIABLES];
    const Py_ssize_t count = PyTuple_Size(given);
    for (Py_ssize_t i = 0; i < count && i < ELT_EXPR_MAX_VARIABLES; i++)
        if (!PyArg_ParseTuple(PyTuple_GetItem(given, i), "sO&i", &variables[i].name, to_dtype,
                              &variables[i].dtype, &variables[i].kind))
            return NULL;

    elt_expr *expr;
    const elt_status status = elt_expr_compile(text, variables, (size_t)count, tier, &expr);
    PyObject *capsule = status ? raise_error(status) : PyCapsule_New(expr, capsule_name, free_expr);
    if (!capsule) {
        elt_expr_free(expr);
        return NULL;
    }
    PyObject *dtypes = PyList_New(0);
    for (int k = 0; k < expr->outputs; k++)
        append(&dtypes, PyUnicode_FromString(elt_dtype_entry(expr->operands[k].dtype)->name));
    return Py_BuildValue("NN", capsule, dtypes);
}

PyObject *explain_formula(PyObject *module, PyObject *args) {
    (void)module;
    elt_expr *expr;
    Py_ssize_t n;
    char *text;
    if (!PyArg_ParseTuple(args, "O&n", to_expr, &expr, &n))
        return NULL;
    if (n < 0)
        return PyErr_Format(PyExc_ValueError, "n must be 0 or more, not %zd", n);
    const elt_status status = elt_expr_explain(expr, (size_t)n, 0, &text);
    if (status != ELT_OK)
        return raise_error(status);
    PyObject *result = PyUnicode_FromString(text);
    free(text);
    return result;
}
