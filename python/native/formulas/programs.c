/* Compiles formulas. */
#include "python/native/formulas/formulas.h"

#include <stdlib.h>

#include "expr/program.h"
#include "python/native/arguments.h"
#include "runtime/base/error.h"

static const char capsule_name[] = "elemtune.program";

int to_program(PyObject *capsule, void *target) {
    return (*(void **)target = PyCapsule_GetPointer(capsule, capsule_name)) != NULL;
}

static void free_program(PyObject *capsule) {
    program *p = PyCapsule_GetPointer(capsule, capsule_name);
    elt_expr_free(p->expr);
    free(p);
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

static bool compile(const char *text, PyObject *given, elt_promotion rules, elt_tier tier,
                    program *p) {
    elt_variable variables[ELT_EXPR_MAX_VARIABLES];
    p->inputs = (int)PyTuple_Size(given);
    for (int i = 0; i < p->inputs && i < ELT_EXPR_MAX_VARIABLES; i++) {
        const char *name;
        if (!PyArg_ParseTuple(PyTuple_GetItem(given, i), "sO&", &name, to_type, &p->types[i]))
            return false;
        variables[i] = (elt_variable){name, p->types[i].dtype, p->types[i].kind};
    }
    const elt_status status =
        elt_expr_compile_as(rules, text, variables, p->inputs, tier, &p->expr);
    if (status != ELT_OK)
        return raise_error(status);
    p->reduces = p->expr->stages != NULL;
    while (p->outputs < ELT_EXPR_MAX_OUTPUTS &&
           elt_expr_result_dtype(p->expr, p->outputs, &p->results[p->outputs]) == ELT_OK)
        p->outputs++;
    return true;
}

PyObject *compile_formula(PyObject *module, PyObject *args) {
    (void)module;
    const char *text;
    PyObject *given;
    elt_promotion rules;
    elt_tier tier;
    if (!PyArg_ParseTuple(args, "sO!O&O&", &text, &PyTuple_Type, &given, to_rules, &rules, to_tier,
                          &tier))
        return NULL;
    program *p = calloc(1, sizeof *p);
    if (!p)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(p, capsule_name, free_program);
    if (!capsule)
        free(p);
    else if (!compile(text, given, rules, tier, p))
        Py_CLEAR(capsule);
    return capsule ? Py_BuildValue("NN", capsule, dtype_names(p->results, p->outputs)) : NULL;
}

PyObject *explain_formula(PyObject *module, PyObject *args) {
    (void)module;
    program *p;
    size_t n;
    char *text;
    if (!PyArg_ParseTuple(args, "O&O&", to_program, &p, to_count, &n))
        return NULL;
    const elt_status status = elt_expr_explain(p->expr, n, 0, &text);
    if (status != ELT_OK)
        return raise_error(status);
    PyObject *result = PyUnicode_FromString(text);
    free(text);
    return result;
}
