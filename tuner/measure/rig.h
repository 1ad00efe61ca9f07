/* How the variants of one device are run and timed. The search knows nothing else of devices, and
 * its tests give it a rig that computes its samples. A rig fails by isolation_fail. */
#pragma once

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

    void (*enter)(void); /* starts the device in this process; may be NULL */
    bool (*runs)(const elt_variant *variant);
    bool (*default_plan)(elt_op op, elt_dtype dtype, elt_tier tier, elt_plan *plan);

    sampler *sample; /* for trials of one cell */

    /* Whether a call of this size gives what the short calls that were verified give. */
    bool (*agrees_with_short_calls)(const elt_variant *v, size_t n);
} rig;

static inline int32_t rig_most_threads(const rig *r) {
    int32_t most = 1;
    for (const int32_t *count = r->thread_counts; *count; count++)
        most = *count;
    return most;
}

/* `largest_bytes` may be 0, for arrays that lie beyond the caches. */
rig cpu_rig(size_t largest_bytes);
rig cuda_rig(size_t largest_bytes); /* these two are for the GPU that --device names */
rig offload_rig(size_t largest_bytes);
