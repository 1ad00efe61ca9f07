/* An inner loop of a ufunc, whose work our kernel shares with the loop that it replaced. */
#pragma once

#include "python/native/numpy/screen.h"
#include "python/native/numpy_api.h"
#include "runtime/dispatch/dispatch.h"

typedef struct {
    PyUFuncGenericFunction original;
    elt_op op;
    const elt_cell *cell;
    int inputs;       /* one or two; there is one output */
    Py_ssize_t bytes; /* of an element of each */
    size_t fewest;    /* a call on fewer elements stays NumPy's; at least 1 */
    screen screen;
} shared_loop;

void share_call(char **operands, const Py_ssize_t *count, const Py_ssize_t *steps, void *data,
                const shared_loop *loop);

/* Under a mask, NumPy calls a loop for each short run, so that way needs no stack frame. */
static inline void run_shared_loop(char **operands, const Py_ssize_t *count,
                                   const Py_ssize_t *steps, void *data, const shared_loop *loop) {
    if ((size_t)*count < loop->fewest)
        loop->original(operands, count, steps, data);
    else
        share_call(operands, count, steps, data, loop);
}
