/* Checks the variants of a cell against the oracle. */
#pragma once

#include <stdbool.h>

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

enum { INPUT_TEXT_SIZE = 192, FAILURE_TEXT_SIZE = 576 };

typedef struct {
    bool passed;
    bool only_misses; /* it failed by its error alone, and nothing else is wrong with it */
    double bound;     /* in ULPs; 0.5 means correctly rounded */
    double max_ulp;   /* the largest error; infinite for a wrong special value */
    uint64_t checked;
    uint64_t hash;                     /* of all results, with every NaN made the same */
    char worst_input[INPUT_TEXT_SIZE]; /* where max_ulp was met, in hex floats */
    char failure[FAILURE_TEXT_SIZE];   /* a sentence, unless it passed */
} verdict;

/* The check before a variant may win: special values and a fixed sample of all magnitudes and hard
 * regions, in calls of odd lengths. It takes some tens of milliseconds, and returns whether all
 * passed. Variants that give the same bits get the same hash, in any call and any process. If a
 * sweep is among them, all get a larger sample, and so other hashes.
 *
 * A variant is held to the bound of `tier`, or to its own promise if that is tighter. It may be
 * NULL if the runner needs none. */
bool verify_quickly(elt_op op, elt_dtype dtype, elt_tier tier, const elt_variant *const variants[],
                    size_t count, const variant_runner *runner, verdict verdicts[]);
