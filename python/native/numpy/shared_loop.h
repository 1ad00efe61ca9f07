/* An inner loop of a ufunc, whose work our kernel shares with the loop that it replaced. */
#pragma once

#include "python/native/numpy_api.h"

#include <stdatomic.h>

#include "python/native/numpy/screen.h"
#include "runtime/dispatch/dispatch.h"

typedef struct {
    PyUFuncGenericFunction original;
    atomic_size_t fewest; /* a call on fewer elements stays NumPy's; at least 1 */
    const PyUFuncObject *ufunc;
    elt_op op;
    const elt_cell *cell;
    int inputs;     /* one or two; there is one output */
    npy_intp bytes; /* of an element of each */
    bool is_exact;
    screen screen;
} shared_loop;

/* Sets all but `original`, from the traits of candidates.h, and leaves the loop switched off. False
 * if this build lacks the kernel whose speed was measured. */
bool prepare_shared_loop(shared_loop *loop, const PyUFuncObject *ufunc, elt_op op, elt_dtype dtype,
                         int traits);

/* While it is off, the original loop does all the work. */
void switch_shared_loop(shared_loop *loop, bool is_on);

void share_call(char **operands, const npy_intp *count, const npy_intp *steps, void *data,
                const shared_loop *loop);

/* Under a mask, NumPy calls a loop for each short run, so that way needs no stack frame. */
static inline void run_shared_loop(char **operands, const npy_intp *count, const npy_intp *steps,
                                   void *data, const shared_loop *loop) {
    if ((size_t)*count < atomic_load_explicit(&loop->fewest, memory_order_relaxed))
        loop->original(operands, count, steps, data);
    else
        share_call(operands, count, steps, data, loop);
}

/* To a loop, a step of `reduce` along an outer axis looks just like a call in place. But only a
 * plain call passes through the ufunc's vectorcall, so we go by whether this function is running.
 */
typedef PyObject *ufunc_call(PyObject *ufunc, PyObject *const *args, size_t count,
                             PyObject *keywords);
PyObject *call_plainly(ufunc_call *vectorcall, PyObject *ufunc, PyObject *const *args, size_t count,
                       PyObject *keywords);
