/* One kernel, as the step of a walk. Its buffers are on the stack. */
#pragma once

#include "runtime/arrays/kernel.h"
#include "runtime/arrays/walk.h"

/* A call's arrays, as a layout of one axis. */
typedef struct {
    elt_layout layout;
    int64_t strides[ELT_MAX_TENSORS];
} elt_row;

/* The call's op and dtypes are registered. Returns the row's layout. */
elt_layout *elt_lay_out_call(const elt_call *call, elt_row *row);

/* The reverse: points the call at the layout's row that starts at `origins`. */
void elt_aim_call(elt_call *call, const elt_layout *layout, char *const origins[]);

typedef struct {
    const elt_variant *variant;
    const void *params;
    uint64_t scalars;  /* as in elt_context */
    bool skips_kernel; /* it would only copy what the walk has copied */
    elt_walk walk;
} elt_job;

/* For the job's variant, which has this signature. */
void elt_plan_job(elt_job *job, const elt_signature *kernel, elt_layout *layout);

/* Whether the kernel takes all of the arrays as they are. */
bool elt_job_is_direct(const elt_job *job);

elt_status elt_run_job(const elt_job *job, int32_t threads);

/* A variant on a call's arrays. Nothing is checked, and the params are as a kernel expects them. */
elt_status elt_run_call(const elt_variant *v, const elt_call *call, int32_t threads);

/* A variant on contiguous arrays, spread just as a plan with this many threads would spread it. */
elt_status elt_run_threaded(const elt_variant *v, int32_t threads, size_t n, const elt_arrays *x);
