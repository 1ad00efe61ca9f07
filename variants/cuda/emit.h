/* Turns the PORTABLE rows of a math file (see math/rows.h) into CUDA kernels. The other rows exist
 * to suit some CPU, and a GPU mostly waits for memory anyway. */
#pragma once

#include "cuda/shapes.h"
#include "math/rows.h"

/* nvcc warns that the functions of those other rows are unused, whatever their attributes say. */
#ifdef __CUDACC__
#pragma nv_diag_suppress 177
#endif

#define GPU_FLAGS(flags) ((flags)&EITHER_ROUNDING ? (flags) & ~QUICK_ROUNDING : (flags))

#define DEFINE_ROW(op, algorithm, shape, math, rare, unroll, flags) \
    struct op##_##algorithm {                                       \
        LANE_FN step_layout layout() { return shape##_layout(); }   \
        DEFINE_STEP(step, op, shape, math, rare, GPU_FLAGS(flags))  \
    };

template <class Row, uint32_t flags>
static constexpr cell_kernels kernels_of(elt_op op, elt_dtype dtype, const char *algorithm) {
    if constexpr ((flags & PORTABLE) != 0)
        return {op, dtype, algorithm, gridstride<Row>, vector<Row>};
    else
        return {};
}

#define LIST_ROW(op, algorithm, shape, math, rare, unroll, flags) \
    kernels_of<op##_##algorithm, flags>(ELT_OP_##op, CODEC_DTYPE, #algorithm),
#define LIST_CELL(op, dtype, name, algorithm, unroll, flags) \
    kernels_of<name##_##algorithm, flags>(ELT_OP_##op, ELT_##dtype, #algorithm),

/* What a unit ends with. The build defines ISA_LIST and ISA_REVISION. */
#define EMIT_LIST(name, revision, ROWS, ...)                   \
    namespace {                                                \
    ROWS(DEFINE_ROW)                                           \
    }                                                          \
    static const cell_kernels name##_cells[] = {__VA_ARGS__};  \
    extern "C" const cuda_kernel_list JOIN(ISA_LIST, name) = { \
        name##_cells, COUNT_OF(name##_cells), (revision) ^ ISA_REVISION};

#define EMIT_ROWS(name, revision, ROWS) EMIT_LIST(name, revision, ROWS, ROWS(LIST_ROW))
#define EMIT_GENERIC EMIT_ROWS
#define EMIT_CELLS(name, revision, ROWS, CELLS) EMIT_LIST(name, revision, ROWS, CELLS(LIST_CELL))
