/* PyTorch's tensors, through DLPack's table of C functions. The package never imports PyTorch. */
#pragma once

#include <Python.h>
#include <dlpack/dlpack.h>
#include <stdbool.h>

/* The module's call that is given `torch`, and says whether it has that table, as from 2.10. */
PyObject *bind_pytorch(PyObject *module, PyObject *torch);

/* Borrows from a tensor on the CPU that means no more than its memory, and that autograd does not
 * track. For any other object it is false, and raises nothing. */
bool view_plain_tensor(PyObject *given, DLTensor *view);

PyObject *new_tensor_like(PyObject *tensor);
