#include "runtime/arrays/job.h"

#include "runtime/arrays/cast.h"
#include "runtime/arrays/operands.h"
#include "runtime/base/threads.h"

enum {
    /* Of the stack, which all operands share. */
    POOL_BYTES = 2 * ELT_BLOCK_ELEMENTS * ELT_MAX_ELEMENT_BYTES,
    HALFWAY_BYTES = 1024,     /* for elements that are both strided and cast */
    UNCACHED_BYTES = 8 << 20, /* an output that, with its input, overflows most caches */
    CLOSE_BYTES = 1024,       /* how far a kernel then lags behind a gather */
    LINE = 64
};
_Static_assert(POOL_BYTES / (ELT_MAX_INPUTS + ELT_MAX_OUTPUTS) >= ELT_SCALAR_BYTES + LINE,
               "each operand's share must hold a scalar");

void elt_start_job(elt_job *job, const elt_call *call, const elt_signature *kernel) {
    job->kernel = *kernel;
    for (uint32_t i = 0; i < ELT_MAX_INPUTS; i++)
        job->in[i] = *elt_input_of(call, i);
    for (uint32_t i = 0; i < ELT_MAX_OUTPUTS; i++)
        job->out[i] = *elt_output_of(call, i);
}

elt_job elt_plain_job(const elt_variant *v, const elt_arrays *x) {
    elt_job job = {
        .variant = v, .params = x->params, .kernel = elt_signature_of(v->def.op, v->def.dtype)};
    for (uint32_t i = 0; i < job.kernel.inputs; i++)
        job.in[i] = (elt_input){x->in[i], job.kernel.in[i], x->scalars >> i & 1 ? 0 : 1};
    for (uint32_t i = 0; i < job.kernel.outputs; i++)
        job.out[i] = (elt_output){x->out[i], job.kernel.out[i], 1};
    return job;
}

/* ---- Which operands need a buffer ---- */

static bool is_packed(const void *data, elt_dtype dtype, int64_t stride) {
    return stride == 1 && ((uintptr_t)data & (elt_dtype_entry(dtype)->alignment - 1)) == 0;
}

/* A bit for each operand. */
typedef struct {
    unsigned scalars, in, out;
} misfits;

static misfits misfits_of(const elt_job *job) {
    misfits m = {0, 0, 0};
    for (uint32_t i = 0; i < job->kernel.inputs; i++) {
        const elt_input *in = &job->in[i];
        if (in->stride == 0)
            m.scalars |= 1U << i;
        else if (in->dtype != job->kernel.in[i] || !is_packed(in->data, in->dtype, in->stride))
            m.in |= 1U << i;
    }
    for (uint32_t i = 0; i < job->kernel.outputs; i++) {
        const elt_output *out = &job->out[i];
        if (out->dtype != job->kernel.out[i] || !is_packed(out->data, out->dtype, out->stride))
            m.out |= 1U << i;
    }
    return m;
}

static bool runs_whole(const elt_job *job, misfits m) {
    return !m.in && !m.out && (!m.scalars || job->variant->def.flags & ELT_VARIANT_TAKES_SCALARS);
}

bool elt_job_runs_whole(const elt_job *job) { return runs_whole(job, misfits_of(job)); }

bool elt_job_is_direct(const elt_job *job) {
    const misfits m = misfits_of(job);
    return !m.scalars && !m.in && !m.out;
}

/* ---- Into and out of buffers ---- */

static size_t bytes_of(elt_dtype dtype) { return elt_dtype_entry(dtype)->bytes; }
static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static size_t most(size_t a, size_t b) { return a > b ? a : b; }

static void *element_at(const void *data, elt_dtype dtype, int64_t stride, size_t index) {
    return (char *)data + (ptrdiff_t)index * stride * (ptrdiff_t)bytes_of(dtype);
}

/* Copies and casts, where either side may be strided or misaligned, but not both. */
static __attribute__((noinline)) void move_and_cast(size_t n, elt_input in, elt_output out) {
    _Alignas(LINE) char halfway[HALFWAY_BYTES];
    const bool gathers = !is_packed(in.data, in.dtype, in.stride);
    const size_t bytes = bytes_of(gathers ? in.dtype : out.dtype), block = HALFWAY_BYTES / bytes;
    for (size_t done = 0; done < n; done += block) {
        const size_t count = least(n - done, block);
        const void *from = element_at(in.data, in.dtype, in.stride, done);
        void *to = element_at(out.data, out.dtype, out.stride, done);
        if (gathers)
            elt_copy_strided(count, bytes, from, in.stride, halfway, 1);
        elt_cast(count, in.dtype, gathers ? halfway : from, out.dtype, gathers ? to : halfway);
        if (!gathers)
            elt_copy_strided(count, bytes, halfway, 1, to, out.stride);
    }
}

/* The arrays are disjoint, and at least one is packed. */
static inline __attribute__((always_inline)) void transfer(size_t n, elt_input in, elt_output out) {
    if (in.dtype == out.dtype)
        elt_copy_strided(n, bytes_of(in.dtype), in.data, in.stride, out.data, out.stride);
    else if (is_packed(in.data, in.dtype, in.stride) && is_packed(out.data, out.dtype, out.stride))
        elt_cast(n, in.dtype, in.data, out.dtype, out.data);
    else
        move_and_cast(n, in, out);
}

static elt_input input_from(elt_input in, size_t first) {
    return (elt_input){element_at(in.data, in.dtype, in.stride, first), in.dtype, in.stride};
}

static elt_output output_from(elt_output out, size_t first) {
    return (elt_output){element_at(out.data, out.dtype, out.stride, first), out.dtype, out.stride};
}

static void repeat_scalar(elt_input in, size_t count, elt_dtype dtype, void *buffer) {
    elt_c128 value;
    transfer(1, (elt_input){in.data, in.dtype, 1}, (elt_output){&value, dtype, 1});
    elt_copy_strided(count, bytes_of(dtype), &value, 0, buffer, 1);
}

/* ---- Running ---- */

static elt_status run_kernel(const elt_job *job, size_t count, const elt_arrays *x) {
    const elt_status status = elt_run_variant(job->variant, count, x);
    /* An inherited variant runs a job of its own, which has said what failed. */
    return status && !job->variant->inherited ? elt_kernel_failed(job->variant, status) : status;
}

/* Points `x` at element `first` of the operands that need no buffer. */
static void aim(const elt_job *job, misfits m, size_t first, elt_arrays *x) {
    for (uint32_t i = 0; i < job->kernel.inputs; i++)
        if (!((m.in | m.scalars) >> i & 1))
            x->in[i] = (const char *)job->in[i].data + first * job->kernel.in_bytes[i];
    for (uint32_t i = 0; i < job->kernel.outputs; i++)
        if (!(m.out >> i & 1))
            x->out[i] = (char *)job->out[i].data + first * job->kernel.out_bytes[i];
}

static elt_status run_block(const elt_job *job, misfits m, size_t first, size_t count,
                            elt_arrays *x) {
    aim(job, m, first, x);
    for (uint32_t i = 0; i < job->kernel.inputs; i++)
        if (m.in >> i & 1)
            transfer(count, input_from(job->in[i], first),
                     (elt_output){(void *)x->in[i], job->kernel.in[i], 1});
    const elt_status status = run_kernel(job, count, x);
    for (uint32_t i = 0; i < job->kernel.outputs && status == ELT_OK; i++)
        if (m.out >> i & 1)
            transfer(count, (elt_input){x->out[i], job->kernel.out[i], 1},
                     output_from(job->out[i], first));
    return status;
}

static size_t widest_element(const elt_job *job) {
    size_t widest = 1;
    for (uint32_t i = 0; i < job->kernel.inputs; i++)
        widest = most(widest, most(job->kernel.in_bytes[i], bytes_of(job->in[i].dtype)));
    for (uint32_t i = 0; i < job->kernel.outputs; i++)
        widest = most(widest, most(job->kernel.out_bytes[i], bytes_of(job->out[i].dtype)));
    return widest;
}

/* It ends where a cache line of the output does, so that the other blocks need no head or tail. */
static size_t first_block(const elt_job *job, size_t first, size_t block) {
    const uintptr_t start = (uintptr_t)output_from(job->out[0], first).data;
    const size_t head = -start % LINE / job->kernel.out_bytes[0];
    return head > 0 && head < block ? head : block;
}

static __attribute__((noinline)) elt_status run_buffered(const elt_job *job, misfits m,
                                                         size_t first, size_t count) {
    _Alignas(LINE) char pool[POOL_BYTES];
    const int buffers = __builtin_popcount((m.scalars | m.in) << ELT_MAX_OUTPUTS | m.out);
    const size_t share = (unsigned)POOL_BYTES / buffers / LINE * LINE;
    const bool whole = runs_whole(job, m);
    const size_t block = whole ? count : least(count, share / widest_element(job));

    elt_arrays x = {.params = job->params, .scalars = whole ? m.scalars : 0};
    char *next = pool;
    for (uint32_t i = 0; i < job->kernel.inputs; i++) {
        const size_t repeats =
            whole ? least(count, ELT_SCALAR_BYTES / job->kernel.in_bytes[i]) : block;
        if (m.scalars >> i & 1)
            repeat_scalar(job->in[i], repeats, job->kernel.in[i], next);
        x.in[i] = next;
        next += (m.scalars | m.in) >> i & 1 ? share : 0;
    }
    for (uint32_t i = 0; i < job->kernel.outputs; i++) {
        x.out[i] = next;
        next += m.out >> i & 1 ? share : 0;
    }

    elt_status status = ELT_OK;
    size_t length = count > 2 * block && !(m.out & 1) ? first_block(job, first, block) : block;
    for (size_t done = 0; done < count && status == ELT_OK; done += length, length = block)
        status = run_block(job, m, first + done, least(count - done, length), &x);
    return status;
}

/* Arrays that come from memory arrive fastest when input and output advance together. So a lone
 * input is gathered straight into the output, and the kernel follows closely, in place. */
static bool suits_gathering_into_output(const elt_job *job, misfits m, size_t count) {
    return job->kernel.inputs == 1 && job->kernel.outputs == 1 && m.in && !m.out &&
           job->kernel.in[0] == job->kernel.out[0] && job->in[0].data != job->out[0].data &&
           count * job->kernel.out_bytes[0] >= UNCACHED_BYTES;
}

static __attribute__((noinline)) elt_status run_in_output(const elt_job *job, size_t first,
                                                          size_t count) {
    const size_t block = CLOSE_BYTES / job->kernel.out_bytes[0];
    elt_arrays x = {.params = job->params};
    elt_status status = ELT_OK;
    size_t length = first_block(job, first, block);
    for (size_t done = 0; done < count && status == ELT_OK; done += length, length = block) {
        const elt_output out = output_from(job->out[0], first + done);
        transfer(least(count - done, length), input_from(job->in[0], first + done), out);
        x.in[0] = x.out[0] = out.data;
        status = run_kernel(job, least(count - done, length), &x);
    }
    return status;
}

/* Where every input is a scalar, so is each result. */
static __attribute__((noinline)) elt_status run_once(const elt_job *job, size_t first,
                                                     size_t count) {
    elt_c128 in[ELT_MAX_INPUTS], out[ELT_MAX_OUTPUTS], stored;
    elt_arrays x = {.params = job->params};
    for (uint32_t i = 0; i < job->kernel.inputs; i++) {
        transfer(1, (elt_input){job->in[i].data, job->in[i].dtype, 1},
                 (elt_output){&in[i], job->kernel.in[i], 1});
        x.in[i] = &in[i];
    }
    for (uint32_t i = 0; i < job->kernel.outputs; i++)
        x.out[i] = &out[i];
    const elt_status status = run_kernel(job, 1, &x);
    for (uint32_t i = 0; i < job->kernel.outputs && status == ELT_OK; i++) {
        const elt_output to = output_from(job->out[i], first);
        elt_cast(1, job->kernel.out[i], &out[i], to.dtype, &stored);
        elt_copy_strided(count, bytes_of(to.dtype), &stored, 0, to.data, to.stride);
    }
    return status;
}

/* The kernel of cast would only copy. A cast in place needs that copy, and so does one between two
 * strided arrays. */
static bool needs_no_kernel(const elt_job *job) {
    const elt_input *in = &job->in[0];
    const elt_output *out = &job->out[0];
    return job->variant->def.op == ELT_OP_CAST && in->dtype == job->kernel.in[0] &&
           in->data != out->data &&
           (is_packed(in->data, in->dtype, in->stride) ||
            is_packed(out->data, out->dtype, out->stride));
}

elt_status elt_run_job(const void *job_pointer, size_t first, size_t count) {
    const elt_job *job = job_pointer;
    const misfits m = misfits_of(job);
    if (m.scalars && m.scalars == (1U << job->kernel.inputs) - 1)
        return run_once(job, first, count);
    if ((m.in || m.out) && needs_no_kernel(job)) {
        transfer(count, input_from(job->in[0], first), output_from(job->out[0], first));
        return ELT_OK;
    }
    if (suits_gathering_into_output(job, m, count))
        return run_in_output(job, first, count);
    if (m.scalars || m.in || m.out)
        return run_buffered(job, m, first, count);
    return run_block(job, m, first, count, &(elt_arrays){.params = job->params});
}

elt_status elt_run_threaded(const elt_variant *v, int32_t threads, size_t n, const elt_arrays *x) {
    const elt_job job = elt_plain_job(v, x);
    return elt_parallel(threads, n, elt_run_job, &job);
}
