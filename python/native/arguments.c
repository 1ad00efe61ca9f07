#include "python/native/arguments.h"

#include "runtime/registry/rules.h"

/* DLManagedTensorVersioned, which the oldest dlpack.h that we build with lacks. */
typedef struct {
    uint32_t major, minor;
    void *manager, *deleter;
    uint64_t flags;
    DLTensor dl_tensor;
} versioned_tensor;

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

void append(PyObject **list, PyObject *item) {
    if (*list && (!item || PyList_Append(*list, item) < 0))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

int read_capsule(PyObject *pair, DLTensor *tensor, uint64_t *flags) {
    PyObject *capsule;
    int is_bf16;
    if (!PyArg_ParseTuple(pair, "Op", &capsule, &is_bf16))
        return 0;
    if (PyCapsule_IsValid(capsule, "dltensor_versioned")) {
        const versioned_tensor *given = PyCapsule_GetPointer(capsule, "dltensor_versioned");
        if (given->major != 1)
            return PyErr_Format(PyExc_BufferError, "DLPack %u is not known", given->major) != NULL;
        *tensor = given->dl_tensor;
        *flags |= given->flags;
    } else {
        const DLManagedTensor *given = PyCapsule_GetPointer(capsule, "dltensor");
        if (!given)
            return 0;
        *tensor = given->dl_tensor;
    }
    if (is_bf16)
        tensor->dtype.code = kDLBfloat;
    return 1;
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
    if (PyArg_Parse(name, "s", &text) && elt_find_dtype(text, dtype) != ELT_OK)
        raise_error(ELT_ERROR_UNKNOWN);
    return !PyErr_Occurred();
}
