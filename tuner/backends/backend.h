/* How the variants of one device are run and timed. The search knows nothing else of devices, and
 * its tests give it a backend that computes its samples. It fails by isolation_fail. */
#pragma once

#include "cells/arrays.h"
#include "cells/selection.h"
#include "measure/isolate.h"
#include "measure/trial.h"
#include "runtime/dispatch/plan.h"
#include "verify/verify.h"

/* The problem of a trial whose candidate is a variant. */
typedef struct {
    size_t n;
    bool read_back; /* the time includes a read of the output, as by a program's next op */
} op_problem;

static inline trial variant_trial(const elt_variant *v, const op_problem *problem) {
    return (trial){v, problem, .threads = 1};
}

static inline size_t trial_length(const trial *t) { return ((const op_problem *)t->problem)->n; }

#define blame_variant(v, ...) isolation_blame(v, (v)->def.name, __VA_ARGS__)

typedef struct {
    elt_device kind;
    const char *device;           /* as tables spell it */
    size_t largest_bytes;         /* of all of a call's arrays together */
    const int32_t *thread_counts; /* above 1, rising, and then a 0 */
    const elt_variant *copy;      /* a plain copy, whose speed is the ceiling */
    const variant_runner *runner; /* for the verifier */

    sampler *sample; /* for trials of one cell */

    /* Whether a call of this size gives what the short calls that were verified give. */
    bool (*agrees_with_short_calls)(const elt_variant *v, size_t n);
} backend;

static inline int32_t backend_most_threads(const backend *b) {
    int32_t most = 1;
    for (const int32_t *count = b->thread_counts; *count; count++)
        most = *count;
    return most;
}

static inline size_t backend_most_elements(const backend *b, entry_key key) {
    return b->largest_bytes / arrays_element_bytes(key.op, key.dtype);
}

/* `largest_bytes` may be 0, for arrays that lie beyond the caches. */
backend cpu_backend(size_t largest_bytes);
backend cuda_backend(size_t largest_bytes); /* these two are for the GPU that --device names */
backend offload_backend(size_t largest_bytes);
