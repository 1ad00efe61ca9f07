#include "python/native/numpy/places.h"

#include <string.h>

static const PyUFuncGenericFunction *find_in_table(const PyUFuncObject *ufunc, int type_number) {
    for (int row = 0; row < ufunc->ntypes; row++) {
        int same = 0;
        for (int k = 0; k < ufunc->nargs; k++)
            same += ufunc->types[row * ufunc->nargs + k] == type_number;
        if (same == ufunc->nargs)
            return &ufunc->functions[row];
    }
    return NULL;
}

static const PyUFunc_Loop1d *find_in_list(const PyUFuncObject *ufunc, const int *types) {
    PyObject *key = ufunc->userloops ? PyLong_FromLong(types[0]) : NULL;
    PyObject *capsule = key ? PyDict_GetItem(ufunc->userloops, key) : NULL;
    Py_XDECREF(key);
    const PyUFunc_Loop1d *found = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    while (found && memcmp(found->arg_types, types, ufunc->nargs * sizeof *types) != 0)
        found = found->next;
    return found;
}

/* The start of what ufunc._get_strided_loop documents. The capsule's name vouches for it. */
#define CALL_INFO_NAME "numpy_1.24_ufunc_call_info"
typedef struct {
    any_loop *strided_loop;
    PyArrayMethod_Context *context;
} call_info;

/* NumPy has no call that replaces a method's loop, and keeps the method's layout private. So we
 * assume no layout, and search the object for the loop that NumPy says it would run. */
static bool search_method(const call_info *info, loop_place *place) {
    PyObject *method = (PyObject *)info->context->method;
    PyObject *size = PyObject_GetAttrString((PyObject *)Py_TYPE(method), "__basicsize__");
    const size_t count = size ? PyLong_AsSize_t(size) / sizeof(any_loop *) : 0;
    Py_XDECREF(size);
    any_loop **words = (any_loop **)method;
    int found = 0;
    for (size_t i = 0; i < count && found < 2; i++)
        if (words[i] == info->strided_loop)
            place->in_method[found++] = &words[i];
    return found == 2;
}

static bool find_in_method(PyObject *ufunc, PyObject *dtypes, loop_place *place) {
    PyObject *resolved, *capsule, *none = NULL;
    PyObject *pair = PyObject_CallMethod(ufunc, "_resolve_dtypes_and_context", "(O)", dtypes);
    if (pair && PyArg_ParseTuple(pair, "OO", &resolved, &capsule) &&
        PyObject_RichCompareBool(resolved, dtypes, Py_EQ) == 1)
        none = PyObject_CallMethod(ufunc, "_get_strided_loop", "O", capsule);
    const call_info *info = none ? PyCapsule_GetPointer(capsule, CALL_INFO_NAME) : NULL;
    const bool is_found = info && search_method(info, place);
    Py_XDECREF(none);
    Py_XDECREF(pair);
    if (PyErr_ExceptionMatches(PyExc_Exception))
        PyErr_Clear(); /* the loop stays theirs, which must not fail the program's import */
    return is_found;
}

bool find_place(PyUFuncObject *ufunc, PyArray_Descr *dtype, loop_place *place) {
    const int number = dtype->type_num;
    *place = (loop_place){.ufunc = ufunc, .types = {number, number, number}};
    place->in_table = find_in_table(ufunc, number);
    place->in_list = find_in_list(ufunc, place->types);
    if (place->in_table || place->in_list || PyErr_Occurred())
        return !PyErr_Occurred();
    PyObject *dtypes = PyTuple_Pack(ufunc->nargs, dtype, dtype, dtype);
    const bool is_found = dtypes && find_in_method((PyObject *)ufunc, dtypes, place);
    Py_XDECREF(dtypes);
    return is_found;
}

any_loop *loop_at(const loop_place *place) {
    if (place->in_method[0])
        return *place->in_method[0];
    return (any_loop *)(place->in_table ? *place->in_table : place->in_list->func);
}

bool put_loop(const loop_place *place, any_loop *loop) {
    const PyUFuncGenericFunction function = (PyUFuncGenericFunction)loop;
    PyUFuncGenericFunction replaced;
    if (place->in_table)
        return !PyUFunc_ReplaceLoopBySignature(place->ufunc, function, place->types, &replaced);
    if (place->in_list)
        return !PyUFunc_RegisterLoopForType(place->ufunc, place->types[0], function, place->types,
                                            place->in_list->data);
    *place->in_method[0] = *place->in_method[1] = loop;
    return true;
}
