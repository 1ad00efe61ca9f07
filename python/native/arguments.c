#include "python/native/arguments.h"

#include "runtime/base/error.h"
#include "runtime/registry/rules.h"

static PyObject *exception_for(elt_status status) {
    switch (status) {
    case ELT_ERROR_ARGUMENT:
    case ELT_ERROR_OVERLAP:
    case ELT_ERROR_UNKNOWN:
        return PyExc_ValueError;
    case ELT_ERROR_UNSUPPORTED:
    case ELT_ERROR_CAST:
        return PyExc_TypeError;
    case ELT_ERROR_MEMORY:
        return PyExc_MemoryError;
    default: /* a plugin's kernel may return any number */
        return PyExc_RuntimeError;
    }
}

PyObject *raise_error(elt_status status) {
    return PyErr_Format(exception_for(status), "%s", elt_last_error());
}

PyObject *none_or_error(elt_status status) {
    return status == ELT_OK ? Py_NewRef(Py_None) : raise_error(status);
}

PyObject *result_of_run(elt_status status, unsigned spoilt_before) {
    if (status == ELT_OK || elt_spoilt_runs == spoilt_before)
        return none_or_error(status);
    PyObject *error = PyObject_CallFunction(exception_for(status), "s", elt_last_error());
    if (error && PyObject_SetAttrString(error, "may_have_written", Py_True) == 0)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return NULL;
}

void append(PyObject **list, PyObject *item) {
    if (*list && (!item || PyList_Append(*list, item) < 0))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

int to_tier(PyObject *object, void *tier) {
    const char *name = PyUnicode_Check(object) ? PyUnicode_AsUTF8AndSize(object, NULL) : "";
    if (name && !elt_tier_named(name, tier))
        PyErr_Format(PyExc_ValueError, "tier must be 'accurate', 'fast' or 'reproducible', not %R",
                     object);
    return !PyErr_Occurred();
}

int to_dtype(PyObject *name, void *dtype) {
    const char *text;
    if (name != Py_None && PyArg_Parse(name, "s", &text) && elt_find_dtype(text, dtype) != ELT_OK)
        raise_error(ELT_ERROR_UNKNOWN);
    return !PyErr_Occurred();
}

int to_rules(PyObject *default_float, void *target) {
    elt_promotion *rules = target;
    *rules =
        (elt_promotion){default_float == Py_None ? ELT_AS_IN_NUMPY : ELT_AS_IN_PYTORCH, ELT_F64};
    return default_float == Py_None || to_dtype(default_float, &rules->default_float);
}

int to_type(PyObject *pair, void *target) {
    elt_type *type = target;
    return PyArg_ParseTuple(pair, "O&i", to_dtype, &type->dtype, &type->kind);
}

int to_count(PyObject *object, void *count) {
    const Py_ssize_t n = PyNumber_AsSsize_t(object, PyExc_OverflowError);
    if (n < 0 && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "n must be 0 or more, not %zd", n);
    *(size_t *)count = (size_t)n;
    return n >= 0;
}

PyObject *dtype_names(const elt_dtype *dtypes, size_t count) {
    PyObject *names = PyList_New(0);
    for (size_t i = 0; i < count; i++)
        append(&names, PyUnicode_FromString(elt_dtype_info(dtypes[i])->name));
    return names;
}
