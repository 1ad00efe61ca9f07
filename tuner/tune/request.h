/* What `elemtune tune` was asked to do. */
#pragma once

#include "cells/selection.h"
#include "runtime/table/layers.h"
#include "support/messages.h"
#include "tuner/space/variant_list.h"
#include "tuner/store/recording.h"

typedef struct {
    size_t index, count; /* from 1 */
} shard;

typedef struct {
    selection cells;
    bool one_tier;
    elt_tier tier;
    shard shard;
    const recording *workload; /* or NULL */
    bool fresh;                /* also measure entries that are up to date */

    backend backend;
    isolation_limits limits;
    const char *output;
    const elt_layers *layers; /* the tables in use, if the output is to lie on top; or NULL */
} tune_request;
