#include "python/native/torch_api.h"

#include <stdatomic.h>

/* The start of DLPackExchangeAPI, which is younger than the oldest dlpack.h that we build with. */
typedef struct {
    uint32_t major, minor;
    const void *older, *allocate, *from_object, *to_object;
    int (*view)(void *object, DLTensor *view);
} exchange_api;

static _Atomic(const exchange_api *) api; /* set after those below */
static PyObject *tensor_type, *empty_like, *is_grad_enabled, *requires_grad, *is_conj, *is_neg;

static bool find(PyObject **found, PyObject *owner, const char *name) {
    return (*found = PyObject_GetAttrString(owner, name)) != NULL;
}

PyObject *bind_pytorch(PyObject *module, PyObject *torch) {
    (void)module;
    PyObject *capsule;
    if (!api && find(&tensor_type, torch, "Tensor") && find(&empty_like, torch, "empty_like") &&
        find(&is_grad_enabled, torch, "is_grad_enabled") &&
        find(&is_conj, tensor_type, "is_conj") && find(&is_neg, tensor_type, "is_neg") &&
        (requires_grad = PyUnicode_InternFromString("requires_grad")) &&
        find(&capsule, tensor_type, "__dlpack_c_exchange_api__")) {
        const exchange_api *found = PyCapsule_GetPointer(capsule, "dlpack_exchange_api");
        api = found && found->major == 1 && found->view ? found : NULL;
    }
    PyErr_Clear();
    return PyBool_FromLong(api != NULL);
}

static bool is_false(PyObject *answer) {
    Py_XDECREF(answer);
    return answer == Py_False;
}

bool view_plain_tensor(PyObject *given, DLTensor *view) {
    if (!api || (PyObject *)Py_TYPE(given) != tensor_type)
        return false;
    const bool is_plain = (is_false(PyObject_GetAttr(given, requires_grad)) ||
                           (!PyErr_Occurred() && is_false(PyObject_CallNoArgs(is_grad_enabled)))) &&
                          is_false(PyObject_CallFunctionObjArgs(is_neg, given, NULL)) &&
                          api->view(given, view) == 0 && view->device.device_type == kDLCPU &&
                          (view->dtype.code != kDLComplex ||
                           is_false(PyObject_CallFunctionObjArgs(is_conj, given, NULL)));
    if (!is_plain)
        PyErr_Clear();
    return is_plain;
}

PyObject *new_tensor_like(PyObject *tensor) {
    return PyObject_CallFunctionObjArgs(empty_like, tensor, NULL);
}
