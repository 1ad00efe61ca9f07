/* How the variants of one device are run and timed. The search knows nothing else of devices, and
 * its tests give it a rig that computes its samples. A rig fails by isolation_fail. */
#pragma once

#include "runtime/dispatch/plan.h"
#include "verify/verify.h"

/* A variant at one size. */
typedef struct {
    const elt_variant *variant;
    size_t n;
    int32_t threads;
    bool cold;         /* one call a sample, after the thread pool has gone to sleep */
    bool read_back;    /* the time includes a read of the output, as by a program's next op */
    size_t iterations; /* calls in a sample; the rig chooses if it is 0 */
    double guessed_ns; /* of a call, or 0; it spares the rig some calls to choose by */
} trial;

#define COLD_PAUSE_NS 300e3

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

    /* Interleaves trials of one cell. A call of trial t in round r takes ns[t * rounds + r]. */
    void (*sample)(trial *trials, size_t count, size_t rounds, double *ns);

    /* Whether a call of this size gives what the short calls that were verified give. */
    bool (*agrees_with_short_calls)(const trial *t);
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
