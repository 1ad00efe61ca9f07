/* The checks of a reduction, for the public calls and for formulas. */
#pragma once

#include "runtime/api/shapes.h"
#include "runtime/arrays/tensors.h"
#include "runtime/reduce/reduction.h"

typedef struct {
    const elt_call *call; /* for its op, params, tier and threads */
    elt_dtype dtype;      /* of the cell; or none, to find it from the tensors as elt_apply does */
    uint64_t axes;
    const int64_t *shape; /* of the input */
    int rank;
    elt_reduction run; /* with its sources */
} elt_reduction_request;

/* The caller has set the counts, the room and the roles of `t`. `given` has the output first. */
elt_status elt_reduce_given(elt_reduction_request *q, elt_tensors *t,
                            const struct DLManagedTensor *given[], uint64_t out_flags);

/* elt_apply, on a call that has been read. */
elt_status elt_reduce_one_row(elt_call *call);
