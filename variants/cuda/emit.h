/* Turns the PORTABLE rows of a kernel list (see math/emit.h) into CUDA kernels. The other rows
 * exist to suit some CPU, and a GPU mostly waits for memory anyway. */
#pragma once

#include "cuda/shapes.h"

#define DEFINE_ROW(op, algorithm, shape, math, rare, ...)                         \
    struct op##_##algorithm {                                                     \
        LANE_FN step_layout layout() { return shape##_layout(); }                 \
        LANE_FN step_output step(step_input in) { return shape(in, math, rare); } \
    };

namespace {
KERNELS(DEFINE_ROW)
}

template <class Row, uint32_t flags>
static constexpr cell_kernels kernels_of(elt_op op, elt_dtype dtype, const char *algorithm) {
    if constexpr ((flags & PORTABLE) != 0)
        return {op, dtype, algorithm, KERNEL_REVISION, gridstride<Row>, vector<Row>};
    else
        return {};
}

#define LIST_ROW(op, algorithm, shape, math, rare, unroll, flags) \
    kernels_of<op##_##algorithm, flags>(ELT_OP_##op, CODEC_DTYPE, #algorithm),
#define LIST_CELL(op, dtype, name, algorithm, unroll, flags) \
    kernels_of<name##_##algorithm, flags>(ELT_OP_##op, ELT_##dtype, #algorithm),

static const cell_kernels cells[] = {
#ifdef CELLS
    CELLS(LIST_CELL)
#else
    KERNELS(LIST_ROW)
#endif
};

extern "C" const cuda_kernel_list KERNEL_LIST = {cells, COUNT_OF(cells)};
