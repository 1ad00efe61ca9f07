#include "runtime/arrays/job.h"

#include <limits.h>

#include "runtime/arrays/operands.h"
#include "runtime/base/threads.h"
#include "runtime/registry/signature.h"

enum {
    ROW_ROOM = 8 << 10, /* enough to amortise a kernel call, while all the buffers stay in L1 */
    BOX_ROOM = 16 << 10,
    UNCACHED_BYTES = 8 << 20, /* an output that, with its input, overflows most caches */
    CLOSE_BYTES = 1024,       /* how far a kernel then lags behind a gather */
    OUT = ELT_FIRST_OUTPUT,
    IN /* of an op that has one of each */
};

#define ANY_LENGTH ((int64_t)1 << 60)

/* ---- Calls and layouts ---- */

static void lay_out(elt_row *row, int k, const void *data, elt_dtype dtype, int64_t stride) {
    row->layout.data[k] = (char *)data;
    row->layout.dtypes[k] = dtype;
    row->layout.bytes[k] = elt_dtype_entry(dtype)->bytes;
    row->strides[k] = row->layout.axes[0].size == 1 ? 1 : stride;
}

elt_layout *elt_lay_out_call(const elt_call *call, elt_row *row) {
    const elt_op_def *op = elt_op_entry(call->op);
    elt_layout *layout = &row->layout;
    layout->outputs = (int)op->outputs;
    layout->tensors = (int)(op->outputs + op->inputs);
    layout->rank = 1;
    layout->axes[0] = (elt_axis){call->n < INT64_MAX ? (int64_t)call->n : INT64_MAX, row->strides};
    for (int k = 0; k < layout->outputs; k++) {
        const elt_output *out = elt_output_of(call, k);
        lay_out(row, k, out->data, out->dtype, out->stride);
    }
    for (int k = layout->outputs; k < layout->tensors; k++) {
        const elt_input *in = elt_input_of(call, k - layout->outputs);
        lay_out(row, k, in->data, in->dtype, in->stride);
    }
    return layout;
}

void elt_aim_call(elt_call *call, const elt_layout *layout, char *const origins[]) {
    const int64_t *strides = layout->axes[0].strides;
    call->n = (size_t)layout->axes[0].size;
    for (int k = 0; k < layout->outputs; k++)
        *elt_output_of(call, k) = (elt_output){origins[k], layout->dtypes[k], strides[k]};
    for (int k = layout->outputs; k < layout->tensors; k++)
        *elt_input_of(call, k - layout->outputs) =
            (elt_input){origins[k], layout->dtypes[k], strides[k]};
}

/* ---- Planning ---- */

/* Lets the lone input and output of a kernel share one array, where that spares work. */
static void share_array(elt_job *job, const elt_layout *layout, elt_walk_limits *limits) {
    elt_walk_operand *out = &job->walk.operands[OUT], *in = &job->walk.operands[IN];
    const int64_t *strides = layout->axes[0].strides;
    /* NOLINTNEXTLINE(clang-analyzer-core.*): the layout has the kernel's one input */
    const bool is_ready = layout->dtypes[IN] == in->dtype && strides[IN] == 1;
    const bool is_final = layout->dtypes[OUT] == out->dtype && strides[OUT] == 1;
    if (in->dtype != out->dtype || strides[IN] == 0 || layout->data[IN] == layout->data[OUT] ||
        (is_ready && is_final))
        return;
    if (job->variant->def.op == ELT_OP_CAST && layout->dtypes[IN] == in->dtype) {
        job->skips_kernel = true;
        (is_ready ? out : in)->access = ELT_SHARED;
    } else if (is_final && (size_t)layout->axes[0].size * out->bytes >= UNCACHED_BYTES) {
        /* Arrays that come from memory arrive fastest when input and output advance together. So
         * the input is gathered straight into the output, and the kernel follows closely. */
        in->access = ELT_SHARED;
        limits->longest = limits->longest_direct = CLOSE_BYTES / out->bytes;
    }
}

void elt_plan_job(elt_job *job, const elt_signature *kernel, elt_layout *layout) {
    const elt_variant *v = job->variant;
    elt_walk_operand *out = job->walk.operands, *in = out + kernel->outputs;
    for (uint32_t i = 0; i < kernel->outputs; i++)
        out[i] =
            (elt_walk_operand){.dtype = kernel->out[i], .bytes = (int32_t)kernel->out_bytes[i]};
    for (uint32_t i = 0; i < kernel->inputs; i++)
        in[i] = (elt_walk_operand){.dtype = kernel->in[i], .bytes = (int32_t)kernel->in_bytes[i]};

    const bool takes_scalars = v->def.flags & ELT_VARIANT_TAKES_SCALARS;
    /* An inherited variant gets half, since it runs a job of its own on the same stack. */
    elt_walk_limits limits = {.room = (layout->rank > 1 ? BOX_ROOM : ROW_ROOM) >> v->inherited,
                              .longest = ANY_LENGTH,
                              .longest_direct = ANY_LENGTH,
                              .scalar_bytes = takes_scalars ? ELT_SCALAR_BYTES : 0};
    job->skips_kernel = false;
    if (kernel->inputs == 1 && kernel->outputs == 1)
        share_array(job, layout, &limits);
    elt_plan_walk(&job->walk, layout, &limits);
    job->scalars = 0;
    for (uint32_t i = 0; i < kernel->inputs && takes_scalars; i++)
        job->scalars |= (uint64_t)(in[i].access == ELT_REPEATED) << i;
}

bool elt_job_is_direct(const elt_job *job) {
    for (int k = 0; k < job->walk.tiling.layout->tensors; k++)
        if (job->walk.operands[k].access != ELT_IN_PLACE)
            return false;
    return true;
}

/* ---- Running ---- */

static elt_status run_range(const void *job_pointer, size_t first, size_t count) {
    const elt_job *job = job_pointer;
    const int outputs = job->walk.tiling.layout->outputs;
    char *arrays[ELT_MAX_TENSORS] = {NULL}, **in = arrays + outputs;
    char *scratch =
        __builtin_alloca_with_align(job->walk.scratch_bytes + 1, (size_t)ELT_LINE_BYTES * CHAR_BIT);
    elt_walker walker;
    elt_start_walker(&walker, &job->walk, first, count, scratch, arrays);
    for (size_t n; (n = elt_load_tile(&walker)) > 0; elt_store_tile(&walker)) {
        const elt_arrays x = {{in[0], in[1], in[2]},
                              {arrays[0], outputs > 1 ? arrays[1] : NULL},
                              job->params,
                              job->scalars};
        const elt_status status =
            job->skips_kernel ? ELT_OK : elt_run_or_explain(job->variant, n, &x);
        if (status != ELT_OK)
            return status;
    }
    return ELT_OK;
}

elt_status elt_run_job(const elt_job *job, int32_t threads) {
    return elt_parallel(threads, job->walk.tiling.end, run_range, job);
}

elt_status elt_run_call(const elt_variant *v, const elt_call *call, int32_t threads) {
    const elt_signature kernel = elt_signature_of(v->def.op, v->def.dtype);
    elt_row row;
    elt_job job;
    job.variant = v;
    job.params = call->params;
    elt_plan_job(&job, &kernel, elt_lay_out_call(call, &row));
    return elt_run_job(&job, threads);
}

elt_status elt_run_threaded(const elt_variant *v, int32_t threads, size_t n, const elt_arrays *x) {
    const elt_signature kernel = elt_signature_of(v->def.op, v->def.dtype);
    const elt_call call = elt_call_on(v->def.op, &kernel, n, x);
    return elt_run_call(v, &call, threads);
}
