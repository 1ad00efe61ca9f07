/* The public calls of the reductions: typed, generic and on tensors. */
#include "runtime/api/reduce.h"

#include <dlpack/dlpack.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/api/check.h"
#include "runtime/arrays/operands.h"
#include "runtime/base/error.h"
#include "runtime/base/fp_mode.h"
#include "runtime/base/threads.h"
#include "runtime/dispatch/dispatch.h"
#include "runtime/dispatch/record.h"
#include "runtime/registry/rules.h"

enum { OUT = ELT_FIRST_OUTPUT };

static elt_status in_op(elt_op op, elt_status status) {
    return status ? elt_fail(status, "%s: %s", elt_op_entry(op)->name, elt_last_error()) : ELT_OK;
}

/* ---- What all calls share ---- */

/* Empty rows have no elements in memory, so of those only the results are looked at. */
static elt_status check_memory(elt_op op, elt_tensors *t, const elt_reduction *r) {
    elt_layout *layout = &t->layout;
    const int tensors = layout->tensors, row_axes = r->row_axes;
    const int64_t first_size = layout->axes[0].size;
    layout->tensors = r->n ? tensors : 1;
    layout->axes[0].size += !r->n;
    const elt_status status = elt_check_layout(t, elt_gives_rows(op) ? 0 : row_axes);
    layout->tensors = tensors;
    layout->axes[0].size = first_size;
    return status;
}

/* A row's length chooses the variant, and all elements together the threads. */
static elt_status check_and_run(const elt_call *call, elt_dtype dtype, elt_tensors *t,
                                elt_reduction *r) {
    const elt_op op = call->op;
    elt_band of_row, of_all;
    elt_params_copy params;
    elt_status status = elt_check_params(op, call->params);
    if (status != ELT_OK ||
        (status = elt_find_band(&elt_cpu, op, dtype, call->tier, r->n, &of_row)))
        return status;
    if (r->n == 0 && elt_op_entry(op)->traits & ELT_TRAIT_NEEDS_ELEMENTS)
        return elt_fail(ELT_ERROR_ARGUMENT, "a row is empty, and so has no result");
    if (r->rows == 0 || elt_results_of_row(op, r->n) == 0)
        return ELT_OK;
    if ((status = check_memory(op, t, r)) != ELT_OK)
        return status;
    if (r->n == 0)
        memset(r->sources, 0, sizeof r->sources);
    else if (elt_is_recording())
        elt_record_calls(op, dtype, ELT_DEVICE_CPU, call->tier, r->n, r->rows);
    elt_find_band(&elt_cpu, op, dtype, call->tier, r->rows * r->n, &of_all);
    r->variant = of_row.variant;
    r->threads = elt_allowed_threads(of_all.threads, call->threads);
    r->params = call->params ? elt_kernel_params(op, dtype, call->params, &params)
                             : elt_planned_cell(&elt_cpu, op, dtype)->default_params;
    r->layout = &t->layout;
    return elt_run_reduction(r);
}

static void name_roles(elt_op op, const elt_source sources[], const char *roles[]) {
    roles[OUT] = "output";
    for (uint32_t i = 0; i < ELT_MAX_INPUTS; i++)
        if (sources[i].tensor)
            roles[sources[i].tensor] = elt_tensor_role(elt_op_entry(op), (int)i + 1);
}

/* The dtypes of the call's operands are set from the layout. */
static elt_status find_dtype(const elt_call *given, const elt_layout *layout,
                             const elt_source sources[], elt_dtype *dtype) {
    elt_call call = *given;
    call.out.dtype = layout->dtypes[OUT];
    for (uint32_t i = 0; i < ELT_MAX_INPUTS; i++)
        elt_input_of(&call, i)->dtype = layout->dtypes[sources[sources[i].tensor ? i : 0].tensor];
    return elt_check_call(&call, dtype);
}

/* ---- Typed and generic calls ---- */

/* A generic call is strided: its own dtypes and strides stand for the dense ones. */
static elt_status reduce_rows(const elt_call *call, elt_dtype dtype, size_t rows,
                              const elt_arrays *x, bool is_strided) {
    const elt_op op = call->op;
    int64_t count, room[2 * ELT_MAX_TENSORS];
    if (__builtin_mul_overflow(rows, call->n, &count) || (rows | call->n) > INT64_MAX)
        return in_op(op, elt_fail(ELT_ERROR_ARGUMENT,
                                  "%zu rows of %zu elements do not fit the address space", rows,
                                  call->n));
    const char *roles[ELT_MAX_TENSORS];
    elt_tensors t;
    elt_reduction r = {.row_axes = 1, .rows = rows, .n = call->n};
    elt_lay_out_rows(op, dtype, rows, call->n, x, room, &t.layout, r.sources);
    name_roles(op, r.sources, roles);
    t.roles = roles;
    for (uint32_t i = 0; i <= ELT_MAX_INPUTS && is_strided; i++) {
        const int k = i ? r.sources[i - 1].tensor : OUT;
        if (i && !k)
            continue;
        t.layout.dtypes[k] = i ? elt_input_of(call, i - 1)->dtype : call->out.dtype;
        t.layout.bytes[k] = elt_dtype_entry(t.layout.dtypes[k])->bytes;
        if (call->n > 1)
            t.layout.axes[0].strides[k] *= i ? elt_input_of(call, i - 1)->stride : call->out.stride;
    }
    return in_op(op, check_and_run(call, dtype, &t, &r));
}

elt_status elt_reduce_one_row(elt_call *call) {
    elt_arrays x = {.out = {call->out.data}};
    for (uint32_t i = 0; i < elt_op_entry(call->op)->inputs; i++)
        if (!(x.in[i] = elt_input_of(call, i)->data) && elt_is_weight(call->op, i))
            elt_input_of(call, i)->dtype = call->in[0].dtype;
    elt_dtype dtype;
    const elt_status status = elt_check_call(call, &dtype);
    return status ? status : reduce_rows(call, dtype, 1, &x, true);
}

static elt_status typed_call(elt_op op, elt_dtype dtype, size_t rows, size_t n, elt_arrays x) {
    ELT_IN_DEFAULT_MODE();
    const elt_call call = {.op = op, .n = n, .params = x.params};
    elt_status status = elt_init();
    if (status == ELT_OK && !elt_first_variant(op, dtype))
        status = elt_result_dtype(op, dtype, &dtype); /* which says why */
    return status ? status : reduce_rows(&call, dtype, rows, &x, false);
}

#define IN(index, name, rule) .in[index] = name,
#define OUTPUT(index, name, rule) .out[index] = name,
#define PARAMS() .params = params,
#define DEFINE(function, id, form, dtype, T)                                        \
    elt_status function ELT_FORM_##form(T, , ) {                                    \
        return typed_call(id, dtype, rows, n,                                       \
                          (elt_arrays){ELT_OPERANDS_##form(IN, OUTPUT, PARAMS, )}); \
    }
#define DEFINE_ALL(ID, name, form, ...)                              \
    DEFINE(elt_##name##_bf16, ELT_OP_##ID, form, ELT_BF16, elt_bf16) \
    DEFINE(elt_##name##_f16, ELT_OP_##ID, form, ELT_F16, elt_f16)    \
    DEFINE(elt_##name##_f32, ELT_OP_##ID, form, ELT_F32, float)      \
    DEFINE(elt_##name##_f64, ELT_OP_##ID, form, ELT_F64, double)     \
    DEFINE(elt_##name##_c64, ELT_OP_##ID, form, ELT_C64, elt_c64)    \
    DEFINE(elt_##name##_c128, ELT_OP_##ID, form, ELT_C128, elt_c128)
ELT_REDUCTIONS(DEFINE_ALL)

/* ---- Tensors ---- */

/* Appends the axes that are reduced, or those that are not. A row keeps its order, so its axes only
 * merge. The others are sorted by the first input's strides too. Returns the elements on them. */
static size_t take_axes(elt_layout *layout, const elt_axis *all, int rank, uint64_t wanted,
                        bool may_sort) {
    const int start = layout->rank;
    size_t count = 1;
    for (int i = 0; i < rank; i++) {
        if (!(wanted >> i & 1))
            continue;
        int at = layout->rank;
        layout->axes[layout->rank++] = all[i];
        count *= (size_t)all[i].size;
        while (may_sort && at > start &&
               llabs(layout->axes[at - 1].strides[layout->tensors > 1]) >
                   llabs(all[i].strides[layout->tensors > 1]))
            at--;
        elt_move_axis(layout, layout->rank - 1, at);
    }
    static int64_t no_strides[ELT_MAX_OPERANDS];
    if (layout->rank == start)
        layout->axes[layout->rank++] = (elt_axis){1, no_strides};
    elt_merge_axes(layout, start);
    return count;
}

/* The layout has the dimensions of `shape` that are longer than 1. */
static void arrange_axes(elt_layout *layout, const int64_t *shape, int rank, uint64_t axes,
                         elt_reduction *r) {
    elt_axis all[ELT_MAX_AXES];
    uint64_t reduced = 0;
    int count = 0;
    for (int i = 0; i < rank; i++)
        if (shape[rank - 1 - i] > 1) {
            all[count] = layout->axes[count];
            reduced |= (axes >> i & 1) << count++;
        }
    layout->rank = 0;
    r->n = take_axes(layout, all, count, reduced, false);
    r->row_axes = layout->rank;
    r->rows = take_axes(layout, all, count, ~reduced, true);
}

/* The output as a tensor of the input's shape, which repeats each result along its row. */
static elt_status widen_output(const elt_reduction_request *q, const DLTensor *out,
                               int64_t *strides) {
    const bool gives_rows = elt_gives_rows(q->call->op);
    int64_t wanted[ELT_MAX_DIMENSIONS], compact = 1;
    int rank = q->rank;
    memcpy(wanted, q->shape, rank * sizeof *wanted);
    elt_reduce_shape(q->call->op, q->axes, out->ndim == rank, wanted, &rank);
    if (out->ndim != rank ||
        (rank > 0 && (!out->shape || memcmp(wanted, out->shape, rank * sizeof *wanted) != 0)))
        return elt_fail(ELT_ERROR_ARGUMENT, "the output must have the input's shape%s",
                        gives_rows ? "" : ", with the reduced axes left out or of size 1");
    for (int i = q->rank - 1, own = rank - 1; i >= 0; i--) {
        const bool is_reduced = !gives_rows && q->axes >> (q->rank - 1 - i) & 1;
        strides[i] = is_reduced ? 0 : out->strides ? out->strides[own] : compact;
        if (!is_reduced || rank == q->rank)
            __builtin_mul_overflow(compact, wanted[own--], &compact);
    }
    return ELT_OK;
}

elt_status elt_reduce_given(elt_reduction_request *q, elt_tensors *t,
                            const DLManagedTensor *given[], uint64_t out_flags) {
    const elt_op op = q->call->op;
    if (!given[OUT])
        return in_op(op, elt_fail(ELT_ERROR_ARGUMENT, "the output is a null pointer"));
    int64_t shape[ELT_MAX_DIMENSIONS], strides[ELT_MAX_DIMENSIONS];
    DLManagedTensor out = {.dl_tensor = given[OUT]->dl_tensor};
    elt_status status = widen_output(q, &out.dl_tensor, strides);
    out.dl_tensor.ndim = q->rank;
    out.dl_tensor.shape = memcpy(shape, q->shape, q->rank * sizeof *shape);
    out.dl_tensor.strides = strides;
    const DLManagedTensor *const callers = given[OUT];
    given[OUT] = &out;
    if (status == ELT_OK)
        status = elt_read_layout(t, given, out_flags);
    given[OUT] = callers;
    if (status == ELT_OK && t->device != ELT_DEVICE_CPU)
        status = elt_fail(ELT_ERROR_UNSUPPORTED, ELT_NO_GPU_REDUCTIONS);
    if (status != ELT_OK)
        return in_op(op, status);
    if (!q->dtype &&
        (status = find_dtype(q->call, &t->layout, q->run.sources, &q->dtype)) != ELT_OK)
        return status;

    bool has_empty_rows = false;
    for (int i = 0; i < q->rank && t->n == 0; i++)
        if (q->axes >> (q->rank - 1 - i) & 1) {
            has_empty_rows |= shape[i] == 0;
            shape[i] = 1;
        }
    if (t->n == 0) { /* the output may still have elements */
        t->layout.tensors = 1;
        if ((status = elt_read_layout(t, (const DLManagedTensor *[]){&out}, 0)) != ELT_OK)
            return in_op(op, status);
    }
    if (t->n > 0)
        arrange_axes(&t->layout, shape, q->rank, q->axes, &q->run);
    q->run.n = has_empty_rows ? 0 : t->n ? q->run.n : 1;
    return in_op(op, check_and_run(q->call, q->dtype, t, &q->run));
}

elt_status elt_reduce_tensors(const elt_call *given_call, const DLManagedTensor *const inputs[],
                              size_t input_count, const int32_t axes[], size_t axis_count,
                              const DLManagedTensor *output, uint64_t out_flags) {
    ELT_IN_DEFAULT_MODE();
    elt_call call;
    elt_status status = elt_read_call(given_call, &call);
    if (status != ELT_OK)
        return status;
    const elt_op_def *def = elt_op_entry(call.op);
    if (!elt_is_reduction(call.op))
        return elt_fail(ELT_ERROR_ARGUMENT, "%s is no reduction: use elt_apply_tensors", def->name);
    if (!inputs || input_count > def->inputs)
        return elt_fail(ELT_ERROR_ARGUMENT, "%s takes %u input%s", def->name, def->inputs,
                        def->inputs == 1 ? "" : "s");

    int64_t shape[ELT_MAX_DIMENSIONS], room[ELT_MAX_AXES * ELT_MAX_TENSORS];
    const DLManagedTensor *given[ELT_MAX_TENSORS] = {output};
    const char *roles[ELT_MAX_TENSORS];
    elt_reduction_request q = {&call, .shape = shape};
    elt_tensors t;
    t.layout.outputs = t.layout.tensors = 1;
    t.layout.room = room;
    t.roles = roles;
    for (uint32_t i = 0; i < def->inputs; i++)
        if ((i < input_count && inputs[i]) || !elt_is_weight(call.op, i))
            given[q.run.sources[i].tensor = t.layout.tensors++] =
                i < input_count ? inputs[i] : NULL;
    name_roles(call.op, q.run.sources, roles);
    const int shaping = elt_is_weight(call.op, 1) ? 1 : (int)def->inputs;
    if ((status = elt_broadcast_shape(given + 1, shaping, shape, &q.rank)) != ELT_OK ||
        (status = elt_read_axes(axes, axis_count, q.rank, &q.axes)) != ELT_OK)
        return in_op(call.op, status);
    return elt_reduce_given(&q, &t, given, out_flags);
}
