/* What is to serve a checked call. */
#pragma once

#include "runtime/arrays/job.h"
#include "runtime/dispatch/dispatch.h"

typedef struct {
    elt_job job; /* all but its params */
    int32_t threads;

    /* Where the variant was found. */
    elt_target *target;
    elt_tier tier;
    size_t n;
} elt_choice;

/* The layout has the call's arrays, and on the CPU the job is planned for it. */
elt_status elt_choose(const elt_call *call, elt_dtype dtype, elt_layout *layout,
                      elt_choice *choice);

/* The same, whatever device and tier the call names. */
elt_status elt_choose_on_cpu(const elt_call *call, elt_dtype dtype, elt_layout *layout,
                             elt_tier tier, elt_choice *c);
