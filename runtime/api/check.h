/* The checks of a generic call. */
#pragma once

#include "elemtune/plugin.h"
#include "runtime/arrays/layout.h"

/* Copies the caller's struct, starts the runtime, and checks the op. */
elt_status elt_read_call(const elt_call *given, elt_call *call);

/* Finds the dtype that the kernel is to work in. Of the outputs it reads only the first's dtype. */
elt_status elt_find_kernel_dtype(const elt_call *call, elt_dtype *dtype);

/* Checks all but the arrays' memory, and finds the dtype that the kernel is to work in. */
elt_status elt_check_call(const elt_call *call, elt_dtype *dtype);

/* Checks pointers, strides, overlap and params of a call that passed the above and has n >= 1. */
elt_status elt_check_memory(const elt_call *call, elt_dtype dtype, const elt_layout *row);

/* For messages: "input" if it is the only one, or "second input". */
const char *elt_tensor_role(const elt_op_def *op, int tensor);

#define ELT_NO_GPU_REDUCTIONS "the arrays are on a GPU, and reductions run only on the CPU"
