/* Finds the shapes of a formula's stages, and runs them. */
#include <dlpack/dlpack.h>
#include <stdlib.h>
#include <string.h>

#include "expr/blocks.h"
#include "expr/run.h"
#include "expr/stages.h"
#include "runtime/api/reduce.h"
#include "runtime/arrays/dlpack_types.h"
#include "runtime/base/error.h"
#include "runtime/base/fp_mode.h"
#include "runtime/registry/rules.h"

typedef struct {
    int rank;
    int64_t sizes[ELT_MAX_DIMENSIONS];
} shape;

typedef struct {
    shape input, output;
    uint64_t axes;
    DLManagedTensor result;
} stage_run;

typedef struct {
    const elt_expr *e;
    const elt_stages *stages;
    int32_t threads;
    const DLManagedTensor *variables[ELT_EXPR_MAX_VARIABLES];
    stage_run *at; /* for each stage */
} run;

static elt_status out_of_memory(void) { return elt_fail(ELT_ERROR_MEMORY, "out of memory"); }

static DLManagedTensor tensor_of(const void *data, elt_dtype dtype, int rank, int64_t *sizes,
                                 int64_t *strides) {
    return (DLManagedTensor){
        .dl_tensor = {(void *)data, {kDLCPU, 0}, rank, elt_dlpack_type(dtype), sizes, strides, 0}};
}

/* ---- Shapes ---- */

/* Its lowest address, and the one past its highest. Both are 0 for an empty tensor. */
static elt_span span_of(const DLTensor *t) {
    const uint64_t bytes = t->dtype.bits / 8;
    uint64_t low = (uintptr_t)t->data + t->byte_offset, high = low + bytes, compact = 1;
    for (int i = t->ndim - 1; i >= 0; compact *= t->shape[i--]) {
        const int64_t stride = t->strides ? t->strides[i] : (int64_t)compact;
        if (t->shape[i] == 0)
            return (elt_span){0, 0};
        *(stride < 0 ? &low : &high) += (uint64_t)stride * (t->shape[i] - 1) * bytes;
    }
    return (elt_span){(int64_t)low, (int64_t)high};
}

static elt_status shape_of(const run *r, uint64_t reads, shape *s) {
    const DLManagedTensor *read[ELT_EXPR_MAX_VARIABLES];
    int count = 0;
    for (; reads; reads &= reads - 1)
        read[count++] = r->variables[__builtin_ctzll(reads)];
    return elt_broadcast_shape(read, count, s->sizes, &s->rank);
}

static elt_status shape_stage(run *r, int index) {
    const elt_stage *stage = &r->stages->at[index];
    stage_run *own = &r->at[index];
    const uint64_t second = elt_is_weight(stage->op, 1) ? 0 : stage->inputs[1].reads;
    elt_status status = shape_of(r, stage->inputs[0].reads | second, &own->input);
    int32_t axes[ELT_EXPR_MAX_DIMENSIONS];
    for (int i = 0; i < stage->axes.count; i++)
        axes[i] = stage->axes.list[i];
    if (status == ELT_OK)
        status = elt_read_axes(stage->axes.are_all ? NULL : axes, stage->axes.count,
                               own->input.rank, &own->axes);
    if (status != ELT_OK)
        return elt_fail(status, "%s: %s", elt_op_entry(stage->op)->name, elt_last_error());
    own->output = own->input;
    elt_reduce_shape(stage->op, own->axes, stage->axes.are_kept, own->output.sizes,
                     &own->output.rank);
    own->result = tensor_of(NULL, stage->dtype, own->output.rank, own->output.sizes, NULL);
    r->variables[r->stages->variables + index] = &own->result;
    return ELT_OK;
}

/* Free r->at afterwards, even if it fails. */
static elt_status start_run(run *r, const elt_expr *e, const DLManagedTensor *const inputs[]) {
    r->e = e;
    r->stages = e->stages;
    for (int k = 0; k < e->stages->variables; k++)
        r->variables[k] = inputs[k];
    if (!(r->at = malloc(e->stages->count * sizeof *r->at)))
        return out_of_memory();
    elt_status status = ELT_OK;
    for (int i = 0; i < e->stages->count && status == ELT_OK; i++)
        status = shape_stage(r, i);
    return status;
}

elt_status elt_expr_result_shape(const elt_expr *expr, const DLManagedTensor *const inputs[],
                                 size_t input_count, size_t index,
                                 int64_t sizes[ELT_EXPR_MAX_DIMENSIONS], int32_t *rank) {
    elt_status status = elt_expr_result_dtype(expr, index, &(elt_dtype){0});
    if (status != ELT_OK)
        return status;
    if (!sizes || !rank || (!inputs && input_count) ||
        input_count != (size_t)(expr->tensors - expr->outputs))
        return elt_fail(ELT_ERROR_ARGUMENT,
                        "it needs %d inputs, and room for the shape and its rank",
                        expr->tensors - expr->outputs);
    if (!expr->stages)
        return elt_broadcast_shape(inputs, (int)input_count, sizes, rank);
    run r;
    shape found;
    if ((status = start_run(&r, expr, inputs)) == ELT_OK &&
        (status = shape_of(&r, expr->stages->results[index].reads, &found)) == ELT_OK)
        memcpy(sizes, found.sizes, (*rank = found.rank) * sizeof *sizes);
    free(r.at);
    return status;
}

/* ---- Programs and stages ---- */

/* Lists the first `count` variables. One that is not read need not broadcast, so a single element
 * stands for it. */
static void list_inputs(const run *r, int count, uint64_t reads, DLManagedTensor *stand_ins,
                        const DLManagedTensor **list) {
    static const elt_c128 unread;
    for (int k = 0; k < count; k++) {
        stand_ins[k].dl_tensor =
            (DLTensor){(void *)&unread, {kDLCPU, 0}, .dtype = r->variables[k]->dl_tensor.dtype};
        list[k] = reads >> k & 1 ? r->variables[k] : &stand_ins[k];
    }
}

static elt_status run_value(const run *r, const elt_value *v, const DLManagedTensor *out,
                            uint64_t flags, bool only_checks) {
    DLManagedTensor stand_ins[ELT_EXPR_MAX_VARIABLES];
    const DLManagedTensor *given[ELT_MAX_OPERANDS] = {out};
    list_inputs(r, v->program->tensors - 1, v->reads, stand_ins, given + 1);
    return elt_run_on_tensors(v->program, given, flags, r->threads, only_checks);
}

typedef struct {
    const elt_expr *program;
    size_t bytes; /* of the variables that it reads */
} panel_job;

static panel_job job_for(const run *r, const elt_value *v) {
    panel_job job = {v->program, 0};
    for (uint64_t reads = v->program ? v->reads : 0; reads; reads &= reads - 1) {
        const elt_span span = span_of(&r->variables[__builtin_ctzll(reads)]->dl_tensor);
        job.bytes += (size_t)span.high - (size_t)span.low;
    }
    return job;
}

static elt_status compute_panel(const void *formula, elt_layout *box) {
    const panel_job *job = formula;
    return elt_run_on_panel(job->program, box, job->bytes);
}

static elt_status run_stage(const run *r, int index, const DLManagedTensor *out, uint64_t flags) {
    const elt_stage *stage = &r->stages->at[index];
    const stage_run *own = &r->at[index];
    elt_norm_params params = {sizeof params, 0};
    const elt_call call = {.op = stage->op,
                           .tier = r->e->tier,
                           .threads = r->threads,
                           .params = stage->param.program ? &params : NULL};
    const DLManagedTensor eps = tensor_of(&params.eps, ELT_F64, 0, NULL, NULL);
    const elt_status status = call.params ? run_value(r, &stage->param, &eps, 0, false) : ELT_OK;
    if (status != ELT_OK)
        return status;

    elt_reduction_request q = {&call,           stage->dtype, own->axes, own->input.sizes,
                               own->input.rank, .run = {0}};
    uint64_t reads = 0;
    panel_job jobs[ELT_MAX_INPUTS];
    for (int i = 0; i < ELT_MAX_INPUTS; i++) {
        const elt_value *v = &stage->inputs[i];
        jobs[i] = job_for(r, v);
        q.run.sources[i] = (elt_source){v->reads && !v->program ? 1 + v->variable : 0,
                                        v->program ? &jobs[i] : NULL};
        q.run.compute = v->program ? compute_panel : q.run.compute;
        reads |= v->reads;
    }
    const int count = r->stages->variables + index;
    DLManagedTensor stand_ins[ELT_EXPR_MAX_VARIABLES];
    const DLManagedTensor *given[ELT_MAX_OPERANDS];
    const char *roles[ELT_MAX_OPERANDS];
    given[0] = out;
    roles[0] = "output";
    list_inputs(r, count, reads, stand_ins, given + 1);
    memcpy(roles + 1, r->stages->results[0].program->roles + 1, count * sizeof *roles);
    elt_tensors t;
    t.layout.outputs = 1;
    t.layout.tensors = 1 + count;
    t.layout.room = __builtin_alloca(sizeof(int64_t) * own->input.rank * (1 + count) + 1);
    t.roles = roles;
    return elt_reduce_given(&q, &t, given, flags);
}

static elt_status keep_result(const run *r, int index) {
    stage_run *own = &r->at[index];
    size_t bytes = elt_dtype_entry(r->stages->at[index].dtype)->bytes;
    bool overflows = false;
    for (int i = 0; i < own->output.rank; i++)
        overflows |= __builtin_mul_overflow(bytes, own->output.sizes[i], &bytes);
    if (overflows || !(own->result.dl_tensor.data = malloc(bytes + !bytes)))
        return out_of_memory();
    return run_stage(r, index, &own->result, 0);
}

/* ---- Results ---- */

static bool spans_meet(const DLManagedTensor *a, const DLManagedTensor *b) {
    const elt_span x = span_of(&a->dl_tensor), y = span_of(&b->dl_tensor);
    return x.low < y.high && y.low < x.high;
}

/* Results are written one after another, so none may lie where a later one reads or writes. */
static elt_status check_output(const run *r, const DLManagedTensor *const outputs[], int index) {
    const elt_value *result = &r->stages->results[index];
    const DLTensor *out = &outputs[index]->dl_tensor;
    shape wanted;
    const elt_status status = shape_of(r, result->reads, &wanted);
    if (status != ELT_OK)
        return status;
    if (out->ndim != wanted.rank ||
        (wanted.rank > 0 && (!out->shape || memcmp(out->shape, wanted.sizes,
                                                   wanted.rank * sizeof *wanted.sizes) != 0)))
        return elt_fail(ELT_ERROR_ARGUMENT, "the %s does not have the result's shape",
                        r->e->roles[index]);
    for (int earlier = 0; earlier < index; earlier++)
        for (int k = -1; k < r->stages->variables; k++)
            if ((k < 0 || result->reads >> k & 1) &&
                spans_meet(outputs[earlier], k < 0 ? outputs[index] : r->variables[k]))
                return elt_fail(ELT_ERROR_OVERLAP, "the %s overlaps the %s", r->e->roles[earlier],
                                r->e->roles[k < 0 ? index : r->e->outputs + k]);
    return ELT_OK;
}

static elt_status run_all(const run *r, const DLManagedTensor *const outputs[], uint64_t flags) {
    const elt_stages *stages = r->stages;
    const int results = r->e->outputs, last = stages->count - 1;
    const bool is_direct = stages->ends_in_stage &&
                           elt_dtype_of(outputs[0]->dl_tensor.dtype) == stages->at[last].type.dtype;
    elt_status status = ELT_OK;
    for (int k = 0; k < results && status == ELT_OK; k++)
        status = check_output(r, outputs, k);
    for (int i = 0; i <= last && status == ELT_OK; i++)
        status = is_direct && i == last ? run_stage(r, i, outputs[0], flags) : keep_result(r, i);
    for (int k = 1; k < results && status == ELT_OK; k++)
        status = run_value(r, &stages->results[k], outputs[k], flags, true);
    for (int k = 0; k < results && status == ELT_OK && !is_direct; k++)
        status = run_value(r, &stages->results[k], outputs[k], flags, false);
    for (int i = 0; i <= last; i++)
        free(r->at[i].result.dl_tensor.data);
    return status;
}

elt_status elt_run_stages(const elt_expr *e, const DLManagedTensor *const given[],
                          uint64_t out_flags, int32_t threads) {
    ELT_IN_DEFAULT_MODE();
    run r;
    r.threads = threads;
    elt_status status = start_run(&r, e, given + e->outputs);
    if (status == ELT_OK)
        status = run_all(&r, given, out_flags);
    free(r.at);
    return status;
}

/* ---- Arrays, as tensors of one dimension ---- */

typedef struct {
    DLManagedTensor tensors[ELT_MAX_OPERANDS];
    const DLManagedTensor *given[ELT_MAX_OPERANDS];
    int64_t n, strides[ELT_MAX_OPERANDS], lengths[ELT_EXPR_MAX_OUTPUTS];
} arrays;

/* Without the arrays, it finds only the results' lengths. */
static elt_status describe_arrays(const elt_expr *e, size_t n, const elt_input inputs[],
                                  const elt_output outputs[], arrays *a) {
    if (n > INT64_MAX)
        return elt_fail(ELT_ERROR_ARGUMENT, "%zu elements do not fit the address space", n);
    a->n = (int64_t)n;
    elt_status status = ELT_OK;
    for (int k = e->tensors - 1; k >= 0 && status == ELT_OK; k--) {
        const elt_input x = !outputs ? (elt_input){NULL, ELT_F32, 1}
                            : k < e->outputs
                                ? (elt_input){outputs[k].data, outputs[k].dtype, outputs[k].stride}
                                : inputs[k - e->outputs];
        int32_t rank = !e->operands[k].is_uniform;
        int64_t sizes[ELT_MAX_DIMENSIONS] = {1};
        if (k < e->outputs) {
            status = elt_expr_result_shape(e, a->given + e->outputs, e->tensors - e->outputs, k,
                                           sizes, &rank);
            a->lengths[k] = sizes[0];
        }
        a->strides[k] = x.stride;
        a->tensors[k] = tensor_of(x.data, x.dtype, rank, k < e->outputs ? &a->lengths[k] : &a->n,
                                  &a->strides[k]);
        a->given[k] = &a->tensors[k];
    }
    return status;
}

elt_status elt_run_stages_on_arrays(const elt_expr *e, size_t n, const elt_input inputs[],
                                    const elt_output outputs[], int32_t threads) {
    arrays a;
    const elt_status status = describe_arrays(e, n, inputs, outputs, &a);
    return status ? status : elt_run_stages(e, a.given, 0, threads);
}

elt_status elt_expr_result_length(const elt_expr *expr, size_t n, size_t index, size_t *length) {
    arrays a;
    elt_status status = elt_expr_result_dtype(expr, index, &(elt_dtype){0});
    if (status == ELT_OK && !length)
        return elt_fail(ELT_ERROR_ARGUMENT, "length is a null pointer");
    if (status == ELT_OK && expr->stages)
        status = describe_arrays(expr, n, NULL, NULL, &a);
    if (status == ELT_OK)
        *length = expr->stages ? (size_t)a.lengths[index] : n;
    return status;
}
