/* A tile is some rows, which follow each other along one axis. Where rows are long and run with
 * every tensor's grain, it is one row, which a job takes where it lies. Short rows, and those that
 * cut across a transposed input, are packed into a buffer many at a time, so that each cache line
 * is fetched once. Where even that leaves a small tile, a row spans several short axes, and a table
 * of pairings says where its elements lie. */
#include "runtime/api/tiles.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/api/check.h"
#include "runtime/api/choice.h"
#include "runtime/api/gpu_tensors.h"
#include "runtime/arrays/operands.h"
#include "runtime/base/strided.h"
#include "runtime/base/threads.h"
#include "runtime/dispatch/record.h"

enum {
    POOL_BYTES = 12288,      /* of the stack, which the tensors that are packed share */
    SMALL_POOL_BYTES = 6144, /* for an inherited variant, which has buffers of its own */
    LINE = 64,
    TILE_SIDE = 64,       /* of a transposed tile: whole cache lines of any dtype */
    LONG_ROW = 256,       /* long enough to pay for a job */
    SHARED_ROW = 1 << 16, /* threads share out rows in pieces of this length */
};

typedef struct {
    const elt_layout *layout;
    elt_call call;
    elt_job job;               /* serves each tile; if it has no variant, the call does */
    int row_axes;              /* how many a row spans; with more than one, it spans them whole */
    int64_t width, height;     /* of a whole tile */
    int64_t pool_bytes, share; /* 0 if nothing is packed; the share is each packed tensor's */
} tiling;

typedef struct {
    int64_t width, height;
    char *data[ELT_MAX_TENSORS];
} tile;

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t pieces(int64_t size, int64_t piece) { return (size + piece - 1) / piece; }

static elt_call call_on(const tiling *plan, int64_t n, char *const data[],
                        const int64_t strides[]) {
    const int outputs = plan->layout->outputs;
    elt_call call = plan->call;
    call.n = (size_t)n;
    for (int k = 0; k < outputs; k++) {
        elt_output *out = elt_output_of(&call, k);
        *out = (elt_output){data[k], out->dtype, strides[k]};
    }
    for (int k = outputs; k < plan->layout->tensors; k++) {
        elt_input *in = elt_input_of(&call, k - outputs);
        *in = (elt_input){data[k], in->dtype, strides[k]};
    }
    return call;
}

/* ---- Packing ---- */

/* Whether the tensor's elements in a tile, row after row, have this one stride. */
static bool has_one_stride(const tiling *plan, int tensor, int64_t stride) {
    const elt_axis *axes = plan->layout->axes;
    if (plan->height == 1 && plan->row_axes == 1)
        return axes[0].strides[tensor] == stride;
    if (stride != 0 && plan->width < axes[0].size)
        return false;
    for (int i = 0; i <= plan->row_axes; stride *= axes[i++].size)
        if (axes[i].strides[tensor] != stride)
            return false;
    return true;
}

static void find_strides(const tiling *plan, int64_t strides[]) {
    for (int k = 0; k < plan->layout->tensors; k++)
        strides[k] =
            plan->pool_bytes ? !has_one_stride(plan, k, 0) : plan->layout->axes[0].strides[k];
}

/* One thread's means of packing a tensor. */
typedef struct {
    char *buffer; /* NULL if the tensor is used where it lies */
    const elt_pairing *pairings;
} packing;

/* In the order of the tensor's own strides, so that a copy finishes one cache line before the next.
 */
static void list_pairings(const tiling *plan, int tensor, elt_pairing *list) {
    const elt_axis *axes = plan->layout->axes;
    list[0] = (elt_pairing){0, 0};
    for (int64_t listed = 1, taken = 0; listed < plan->width;) {
        int next = -1;
        elt_pairing step = {0, 0};
        for (int64_t a = 0, place = 1; a < plan->row_axes; place *= axes[a++].size)
            if (!(taken >> a & 1) &&
                (next < 0 || llabs(axes[a].strides[tensor]) < llabs(step.offset))) {
                next = (int)a;
                step = (elt_pairing){axes[a].strides[tensor], place};
            }
        for (int64_t i = 0; i < listed * (axes[next].size - 1); i++)
            list[listed + i] =
                (elt_pairing){list[i].offset + step.offset, list[i].place + step.place};
        listed *= axes[next].size;
        taken |= 1 << next;
    }
}

/* A share holds the tile at its start, and any pairings at its end. */
static void share_pool(const tiling *plan, elt_pairing *pool, packing *packings) {
    for (int k = 0; k < plan->layout->tensors; k++) {
        if (has_one_stride(plan, k, 0) || has_one_stride(plan, k, 1))
            continue;
        packings[k].buffer = (char *)pool;
        pool += plan->share / (int64_t)sizeof *pool;
        if (plan->row_axes > 1) {
            list_pairings(plan, k, pool - plan->width);
            packings[k].pairings = pool - plan->width;
        }
    }
}

static elt_grid turned(elt_grid g) { return (elt_grid){g.data, g.down, g.along, NULL}; }

static void copy_tile(const tiling *plan, const tile *t, int tensor, packing p) {
    enum { SHORT_LINE = 8 };
    const elt_layout *layout = plan->layout;
    const elt_grid own = {t->data[tensor], layout->axes[0].strides[tensor],
                          layout->axes[plan->row_axes].strides[tensor], p.pairings};
    const elt_grid packed = {p.buffer, 1, t->width, NULL};
    const bool is_input = tensor >= layout->outputs;
    elt_grid from = is_input ? own : packed, to = is_input ? packed : own;

    const bool is_transposed = from.down != 0 && llabs(from.down) < llabs(from.along);
    const bool turns =
        !p.pairings && (t->width < SHORT_LINE || (is_transposed && t->height >= SHORT_LINE));
    from = turns ? turned(from) : from;
    to = turns ? turned(to) : to;
    elt_copy_grid(turns ? t->height : t->width, turns ? t->width : t->height,
                  (size_t)layout->bytes[tensor], &from, &to);
}

/* ---- One tile ---- */

static __attribute__((noinline)) elt_status apply_call(const tiling *plan, int64_t n,
                                                       char *const data[]) {
    int64_t strides[ELT_MAX_TENSORS] = {0};
    find_strides(plan, strides);
    const elt_call call = call_on(plan, n, data, strides);
    return elt_apply(&call);
}

static elt_status apply_job(elt_job *job, int64_t n, char *const data[]) {
    for (uint32_t i = 0; i < job->kernel.outputs; i++)
        job->out[i].data = data[i];
    for (uint32_t i = 0; i < job->kernel.inputs; i++)
        job->in[i].data = data[job->kernel.outputs + i];
    return elt_run_job(job, 0, (size_t)n);
}

static elt_status apply_tile(const tiling *plan, elt_job *job, const packing *packings,
                             const tile *t) {
    const elt_layout *layout = plan->layout;
    char *data[ELT_MAX_TENSORS];
    for (int k = 0; k < ELT_MAX_TENSORS; k++) {
        data[k] = packings[k].buffer ? packings[k].buffer : t->data[k];
        if (packings[k].buffer && k >= layout->outputs)
            copy_tile(plan, t, k, packings[k]);
    }
    const int64_t n = t->width * t->height;
    const elt_status status = job->variant ? apply_job(job, n, data) : apply_call(plan, n, data);
    for (int k = 0; k < layout->outputs && status == ELT_OK; k++)
        if (packings[k].buffer)
            copy_tile(plan, t, k, packings[k]);
    return status;
}

/* ---- All tiles ---- */

static int64_t extent_on(const tiling *plan, int axis) {
    if (axis >= plan->row_axes)
        return axis == plan->row_axes ? plan->height : 1;
    return plan->row_axes == 1 ? plan->width : plan->layout->axes[axis].size;
}

/* A tile's first element on each axis, and in each tensor. */
typedef struct {
    int64_t place[ELT_MAX_AXES];
    tile tile;
} cursor;

static void move_on_axis(const elt_layout *layout, cursor *c, int axis, int64_t steps) {
    c->place[axis] += steps;
    for (int k = 0; k < layout->tensors; k++)
        c->tile.data[k] += steps * layout->axes[axis].strides[k] * layout->bytes[k];
}

static void seek(const tiling *plan, cursor *c, int64_t index) {
    const elt_layout *layout = plan->layout;
    memcpy(c->tile.data, layout->data, sizeof c->tile.data);
    for (int i = 0; i < layout->rank; i++) {
        const int64_t extent = extent_on(plan, i), count = pieces(layout->axes[i].size, extent);
        c->place[i] = 0;
        move_on_axis(layout, c, i, index % count * extent);
        index /= count;
    }
}

static void to_next_tile(const tiling *plan, cursor *c) {
    const elt_layout *layout = plan->layout;
    for (int i = 0; i < layout->rank; i++) {
        const int64_t extent = extent_on(plan, i);
        if (c->place[i] + extent < layout->axes[i].size) {
            move_on_axis(layout, c, i, extent);
            return;
        }
        if (c->place[i] != 0)
            move_on_axis(layout, c, i, -c->place[i]);
    }
}

/* Ranges count elements as if all tiles were whole, and a tile goes with its first element. */
static elt_status apply_tiles(const tiling *plan, size_t first, size_t count, elt_pairing *pool) {
    const elt_axis *axes = plan->layout->axes;
    const int64_t area = plan->width * plan->height, start = pieces((int64_t)first, area);
    const int down = plan->row_axes;
    elt_job job = plan->job;
    packing packings[ELT_MAX_TENSORS] = {{NULL, NULL}};
    if (pool)
        share_pool(plan, pool, packings);

    cursor c = {.place[0] = 0};
    seek(plan, &c, start);
    elt_status status = ELT_OK;
    for (int64_t i = start; i * area < (int64_t)(first + count) && status == ELT_OK; i++) {
        c.tile.width = down > 1 ? plan->width : least(plan->width, axes[0].size - c.place[0]);
        c.tile.height = least(plan->height, axes[down].size - c.place[down]);
        status = apply_tile(plan, &job, packings, &c.tile);
        to_next_tile(plan, &c);
    }
    return status;
}

static elt_status apply_rows(const void *plan, size_t first, size_t count) {
    return apply_tiles(plan, first, count, NULL);
}

static elt_status apply_in_pool(const void *plan, size_t first, size_t count) {
    _Alignas(LINE) elt_pairing pool[POOL_BYTES / sizeof(elt_pairing)];
    return apply_tiles(plan, first, count, pool);
}

static elt_status apply_in_small_pool(const void *plan, size_t first, size_t count) {
    _Alignas(LINE) elt_pairing pool[SMALL_POOL_BYTES / sizeof(elt_pairing)];
    return apply_tiles(plan, first, count, pool);
}

/* ---- Choosing the tile ---- */

static void move_axis(elt_layout *layout, int from, int to) {
    const elt_axis moved = layout->axes[from];
    memmove(&layout->axes[to + 1], &layout->axes[to], (size_t)(from - to) * sizeof moved);
    layout->axes[to] = moved;
}

static int longest_axis(const elt_layout *layout, int from) {
    int longest = from;
    for (int i = from + 1; i < layout->rank; i++)
        longest = layout->axes[i].size > layout->axes[longest].size ? i : longest;
    return longest;
}

/* A later axis on which another tensor's elements are nearer than on `first`, or else `first`. */
static int crossing_axis(const elt_layout *layout, int first) {
    int nearest = first;
    for (int k = ELT_FIRST_OUTPUT + 1; k < layout->tensors && nearest == first; k++) {
        for (int i = first + 1; i < layout->rank; i++) {
            const int64_t stride = llabs(layout->axes[i].strides[k]);
            nearest = stride != 0 && stride < llabs(layout->axes[nearest].strides[k]) ? i : nearest;
        }
    }
    return nearest;
}

/* A job costs more where it must gather or repeat an input. */
static bool has_long_rows(const elt_layout *layout) {
    bool is_contiguous = true;
    for (int k = 0; k < layout->tensors; k++)
        is_contiguous &= layout->axes[0].strides[k] == 1;
    return layout->axes[0].size >= (is_contiguous ? LONG_ROW : 4 * LONG_ROW);
}

static bool is_scalar(const elt_layout *layout, int tensor) {
    for (int i = 0; i < layout->rank; i++)
        if (layout->axes[i].strides[tensor] != 0)
            return false;
    return true;
}

/* Makes a row of as many whole axes as leave room for its pairings and for a second row. The first
 * run with the output's grain, and the others with that of a transposed input. */
static void join_short_axes(tiling *plan, elt_layout *layout, int64_t widest) {
    enum { OUTPUT_RUN = 16, PAIRING_BYTES = sizeof(elt_pairing) };
    const elt_axis *axes = layout->axes;
    const int64_t longest = least(LONG_ROW, plan->share / (PAIRING_BYTES + 2 * widest));
    for (plan->width = axes[0].size;; plan->width *= axes[plan->row_axes++].size) {
        if (plan->width >= OUTPUT_RUN)
            move_axis(layout, crossing_axis(layout, plan->row_axes), plan->row_axes);
        if (plan->row_axes + 1 == layout->rank || plan->width * axes[plan->row_axes].size > longest)
            break;
    }
    const int64_t room = (plan->share - plan->width * PAIRING_BYTES) / widest;
    plan->height = least(axes[plan->row_axes].size, room / plan->width);
}

static void choose_cpu_tile(tiling *plan, elt_layout *layout, const elt_choice *whole) {
    const elt_axis *axes = layout->axes;
    const int crossing = crossing_axis(layout, 0), partner = crossing ? crossing : 1;
    plan->width = whole->threads > 1 ? least(axes[0].size, SHARED_ROW) : axes[0].size;
    if (crossing == 0 && has_long_rows(layout))
        return;

    int64_t packed = 0, widest = 1;
    for (int k = 0; k < layout->tensors; k++) {
        packed += !is_scalar(layout, k);
        widest = layout->bytes[k] > widest ? layout->bytes[k] : widest;
    }
    plan->pool_bytes = whole->job.variant->inherited ? SMALL_POOL_BYTES : POOL_BYTES;
    plan->share = plan->pool_bytes / (packed ? packed : 1) / LINE * LINE;
    const bool is_small = axes[0].size * axes[partner].size < LONG_ROW;
    if (is_small)
        join_short_axes(plan, layout, widest);
    if (plan->row_axes > 1)
        return;

    move_axis(layout, is_small ? longest_axis(layout, 1) : partner, 1);
    const int64_t room = plan->share / widest;
    plan->width = least(axes[0].size, crossing ? room / least(axes[1].size, TILE_SIDE) : room);
    plan->height = least(axes[1].size, room / plan->width);
}

/* Checks and chooses once for all tiles. Their memory is known to be in order. */
static __attribute__((noinline)) elt_status make_job(tiling *plan, elt_dtype dtype,
                                                     elt_params_copy *params) {
    int64_t strides[ELT_MAX_TENSORS] = {0};
    find_strides(plan, strides);
    elt_call call = call_on(plan, plan->width * plan->height, plan->layout->data, strides);
    elt_choice choice;
    elt_status status = elt_choose(&call, dtype, &choice);
    call.n = 1;
    if (status != ELT_OK || (status = elt_check_memory(&call, dtype)) != ELT_OK)
        return status;
    plan->job = choice.job;
    plan->job.params = elt_kernel_params(call.op, dtype, call.params, params);
    return ELT_OK;
}

elt_status elt_apply_in_tiles(const elt_call *call, elt_layout *layout) {
    tiling plan = {layout, *call, .row_axes = 1, .height = 1};
    if (layout->rank == 1)
        return apply_call(&plan, layout->axes[0].size, layout->data);

    elt_dtype dtype;
    elt_choice as_one_array;
    elt_status status = elt_check_call(call, &dtype);
    if (status != ELT_OK || (status = elt_choose(call, dtype, &as_one_array)) != ELT_OK)
        return status;
    if (call->device == ELT_DEVICE_CUDA && elt_takes_one_launch(as_one_array.job.variant, layout))
        return elt_launch_tensors(as_one_array.job.variant, call, layout);
    plan.call.threads = 1;
    if (call->device == ELT_DEVICE_CPU) {
        choose_cpu_tile(&plan, layout, &as_one_array);
    } else { /* each row is a launch */
        move_axis(layout, longest_axis(layout, 0), 0);
        plan.width = layout->axes[0].size;
    }
    elt_params_copy params;
    if (call->device == ELT_DEVICE_CPU && !elt_is_recording() &&
        (status = make_job(&plan, dtype, &params)) != ELT_OK)
        return status;

    size_t covered = (size_t)(plan.width * plan.height);
    for (int i = 0; i < layout->rank; i++)
        covered *= (size_t)pieces(layout->axes[i].size, extent_on(&plan, i));
    const elt_range_fn work = plan.pool_bytes == 0            ? apply_rows
                              : plan.pool_bytes == POOL_BYTES ? apply_in_pool
                                                              : apply_in_small_pool;
    return elt_parallel(as_one_array.threads, covered, work, &plan);
}
