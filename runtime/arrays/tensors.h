/* Reads and checks the tensors of one call, be it of an op or of an expression. */
#pragma once

#include "elemtune/dlpack.h"
#include "runtime/arrays/layout.h"

typedef struct {
    elt_layout layout;        /* the caller sets its counts and its room */
    const char *const *roles; /* of each tensor, for messages: "second input" */

    elt_device device;
    int32_t device_index;
    size_t n;
} elt_tensors;

/* `given` has the outputs first. Unless there are no elements, the layout is then settled. */
elt_status elt_read_tensors(elt_tensors *t, const struct DLManagedTensor *const given[],
                            uint64_t out_flags);

/* The same, but it leaves the axes as they are, the last first, and their memory unchecked. */
elt_status elt_read_layout(elt_tensors *t, const struct DLManagedTensor *const given[],
                           uint64_t out_flags);

/* Checks the memory of a layout that has its data, bytes and axes. Its outputs may stand still on
 * the axes before `first_axis`. */
elt_status elt_check_layout(const elt_tensors *t, int first_axis);

/* Checks it, and simplifies it. */
elt_status elt_settle_layout(elt_tensors *t);
