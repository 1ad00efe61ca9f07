/* Checks the variants of a cell against the oracle. A verdict's error and bound are in ULPs, where
 * 0.5 means correctly rounded, and its worst input is in hex floats. */
#pragma once

#include "measure/verdict.h"
#include "runtime/arrays/kernel.h"

/* How a variant is run. The arrays are contiguous and in host memory, and `params` are as a kernel
 * expects them. A runner may copy them to a device, or hand them to another build's elt_apply. */
typedef struct {
    elt_status (*run)(void *state, const elt_variant *v, size_t n, const elt_arrays *x);
    void *state;
    bool keeps_places; /* kernels get arrays that lie as these do, so placements are checked too */
} variant_runner;

/* Calls the variant's kernel. */
extern const variant_runner run_directly;

/* A runner that tells the supervisor of each call of `inner`. */
variant_runner watched_runner(const variant_runner *inner);

/* The check before a variant may win: special values and a fixed sample of all magnitudes and hard
 * regions, in calls of odd lengths. It takes some tens of milliseconds, and returns whether all
 * passed. Variants that give the same bits get the same hash, in any call and any process. If a
 * sweep is among them, all get a larger sample, and so other hashes.
 *
 * A variant is held to the bound of `tier`, or to its own promise if that is tighter. It may be
 * NULL if the runner needs none. */
bool verify_quickly(elt_op op, elt_dtype dtype, elt_tier tier, const elt_variant *const variants[],
                    size_t count, const variant_runner *runner, verdict verdicts[]);
