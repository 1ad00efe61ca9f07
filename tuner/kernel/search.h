/* The search among a kernel's settings: ask the strategy for a few, compile them together, check
 * and time each on every shape, and tell it the times. */
#pragma once

#include "tuner/kernel/journal.h"
#include "tuner/testbed/testbed.h"

typedef struct {
    testbed *testbed;
    journal *journal;
    const shape_cost *costs;
    size_t most_trials; /* in this run, or 0 for no limit */
    double start;       /* of the command, by shim_now */
    uint64_t seed;
} kernel_search;

/* It ends when the trials or the settings run out, or in time to confirm its winners before the
 * testbed's deadline. Only a signal counts as stopping it. */
isolation_end search_settings(const kernel_search *given);
