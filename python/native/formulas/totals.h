#pragma once

#include "python/native/formulas/formulas.h"
#include "python/native/operands.h"

/* A new array or tensor in C order. NULL with no exception if the long way must make it. */
PyObject *new_reduced_result(const program *p, const operand *in, int index);
