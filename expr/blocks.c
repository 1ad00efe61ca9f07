#include "expr/blocks.h"

#include <stdlib.h>
#include <string.h>

#include "expr/machine.h"
#include "expr/packing.h"
#include "runtime/arrays/cast.h"
#include "runtime/base/error.h"
#include "runtime/base/threads.h"
#include "runtime/dispatch/record.h"

enum {
    LINE = 64,
    ALL_SLOTS_BYTES = 120 << 10, /* under malloc's threshold for fresh pages */
    WHOLE_VECTORS = 64,          /* elements that fill whole vectors of any dtype */
    LONG_ROW = 256,              /* long enough to be a block of its own */
    UNCACHED_BYTES = 4 << 20,    /* of all tensors together */
    BURST_BYTES = 2048,          /* as much as can be on its way from memory at once */
    SMALL_BLOCK_BYTES = 1024
};

typedef enum {
    UNREAD,   /* by the steps of a block */
    IN_PLACE, /* the steps use its own memory */
    REPEATED, /* an input of one element, which fills its slot once */
    PACKED    /* each block is copied to or from a slot */
} access;

typedef struct {
    const elt_expr *e;
    const elt_tensors *t;
    elt_binding *bindings;
    access accesses[ELT_MAX_OPERANDS];
    bool by_rows; /* no block reaches past the end of its row */
    bool prefetches;
    size_t block, slot_bytes; /* what a slot holds */
    size_t longest;           /* block */
    int slots;                /* the program's, and then those of tensors */
    bool casts_outputs;       /* by way of a spare slot */
} run;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static size_t whole_lines(size_t bytes) { return (bytes + LINE - 1) / LINE * LINE; }

/* ---- Planning ---- */

static size_t length_within(size_t block_bytes, int slots, size_t widest, size_t n) {
    const size_t fitting = least(block_bytes, ALL_SLOTS_BYTES / (slots + 1)) / widest;
    return least(n,
                 fitting > WHOLE_VECTORS ? fitting - fitting % WHOLE_VECTORS : fitting + !fitting);
}

static bool is_uncached(const elt_expr *e, size_t n) { return n > UNCACHED_BYTES / e->traffic; }

/* Memory is read only while the steps use it or ask for it, and meanwhile little else gets done. So
 * on long arrays each kernel starts with a burst of prefetches, and blocks are so short that those
 * bursts cover the next one. */
static size_t wanted_bytes(const elt_expr *e, elt_blocking blocking, size_t n) {
    const size_t covered = BURST_BYTES * e->kernel_steps * e->widest / e->traffic;
    const size_t whole =
        covered < SMALL_BLOCK_BYTES ? SMALL_BLOCK_BYTES : covered - covered % SMALL_BLOCK_BYTES;
    return is_uncached(e, n) && !e->is_one_chain ? least(whole, blocking.block_bytes)
                                                 : blocking.block_bytes;
}

/* One chain needs only a tile of each slot, and so takes any length at once. */
static size_t longest_block(const elt_expr *e, size_t slot_length, size_t n) {
    return e->is_one_chain && slot_length >= ELT_TILE_BYTES / sizeof(float) ? n : slot_length;
}

size_t elt_block_length(const elt_expr *e, elt_blocking blocking, size_t n) {
    return longest_block(
        e, length_within(wanted_bytes(e, blocking, n), e->slot_count, e->widest, n), n);
}

/* Each thread gets at least half of the work at which a second one pays. */
int32_t elt_block_threads(const elt_expr *e, elt_blocking blocking, size_t n, int32_t calls_limit) {
    const double shares = 2.0 * (double)n * (double)e->work / (double)blocking.threads_from;
    return shares < 2
               ? 1
               : elt_allowed_threads(shares < ELT_MAX_THREADS ? (int32_t)shares : ELT_MAX_THREADS,
                                     calls_limit);
}

/* Whether the tensor has this stride throughout the first axes. */
static bool has_stride(const elt_layout *layout, int tensor, int axes, int64_t stride) {
    for (int i = 0; i < axes; stride *= layout->axes[i++].size)
        if (layout->axes[i].strides[tensor] != stride)
            return false;
    return true;
}

static bool would_overwrite_input(const run *r, int output) {
    const elt_layout *layout = &r->t->layout;
    for (int k = layout->outputs; k < layout->tensors; k++)
        if (layout->data[k] == layout->data[output] &&
            r->e->operands[k].step > r->e->operands[output].step)
            return true;
    return false;
}

static access access_to(const run *r, int k) {
    const elt_layout *layout = &r->t->layout;
    const elt_operand *operand = &r->e->operands[k];
    if (k >= layout->outputs && operand->step < 0)
        return UNREAD;
    if (k >= layout->outputs && has_stride(layout, k, layout->rank, 0))
        return REPEATED;
    const bool fits = r->t->dtypes[k] == operand->dtype &&
                      has_stride(layout, k, r->by_rows ? 1 : layout->rank, 1) &&
                      (uintptr_t)layout->data[k] % elt_dtype_entry(operand->dtype)->alignment == 0;
    return fits && !(k < layout->outputs && would_overwrite_input(r, k)) ? IN_PLACE : PACKED;
}

static void plan(run *r, elt_blocking blocking) {
    const elt_layout *layout = &r->t->layout;
    size_t widest = r->e->widest;
    r->by_rows = layout->rank > 1 && layout->axes[0].size >= LONG_ROW;
    r->slots = r->e->slot_count;
    for (int k = 0; k < layout->tensors; k++) {
        r->accesses[k] = access_to(r, k);
        r->slots += r->accesses[k] == REPEATED || r->accesses[k] == PACKED;
        if (k < layout->outputs && r->t->dtypes[k] != r->e->operands[k].dtype) {
            r->casts_outputs = true;
            widest = (size_t)layout->bytes[k] > widest ? (size_t)layout->bytes[k] : widest;
        }
    }
    const bool is_direct = r->slots == r->e->slot_count;
    r->slots += r->casts_outputs;
    r->block =
        length_within(is_direct ? wanted_bytes(r->e, blocking, r->t->n) : blocking.block_bytes,
                      r->slots, widest, r->t->n);
    r->prefetches = is_uncached(r->e, r->t->n);
    r->slot_bytes = whole_lines(r->block * widest);
    r->longest = is_direct ? longest_block(r->e, r->block, r->t->n) : r->block;
}

/* ---- One thread's memory ---- */

typedef struct {
    void *memory;
    char **places;
    char *spare;
} frame;

static bool make_frame(const run *r, frame *f) {
    const elt_expr *e = r->e;
    const size_t slots_bytes = r->slots * r->slot_bytes,
                 cells_bytes = e->cell_count * sizeof *e->cells;
    f->memory = malloc(LINE + slots_bytes + cells_bytes +
                       elt_slot_place(e, e->slot_count) * sizeof(char *));
    if (!f->memory)
        return false;
    char *slot = (char *)f->memory + -(uintptr_t)f->memory % LINE;
    elt_c128 *cells = memcpy(slot + slots_bytes, e->cells, cells_bytes);
    f->places = (char **)(cells + e->cell_count);
    f->places[0] = NULL;
    for (int i = 0; i < e->cell_count; i++)
        f->places[elt_cell_place(e, i)] = (char *)&cells[i];
    for (int i = 0; i < e->slot_count; i++, slot += r->slot_bytes)
        f->places[elt_slot_place(e, i)] = slot;
    for (int k = 0; k < e->tensors; k++) {
        const bool has_slot = r->accesses[k] == REPEATED || r->accesses[k] == PACKED;
        f->places[elt_tensor_place(k)] = has_slot ? slot : r->t->layout.data[k];
        slot += has_slot ? r->slot_bytes : 0;
    }
    f->spare = slot;
    return true;
}

/* Computes what is the same in every block. */
static elt_status prepare(const run *r, const frame *f) {
    const elt_expr *e = r->e;
    elt_status status = ELT_OK;
    for (int at = 0; at < e->uniform_steps && status == ELT_OK; at++)
        status = elt_run_step(e, at, r->bindings, f->places, 1);
    for (const elt_spread *s = e->spreads; s < e->spreads + e->spread_count; s++)
        elt_copy_strided(r->block, s->bytes, f->places[s->cell], 0, f->places[s->slot], 1);
    for (int k = e->outputs; k < e->tensors; k++)
        if (r->accesses[k] == REPEATED)
            elt_copy_range(&r->t->layout, k, 0, r->block, f->places[elt_tensor_place(k)]);
    return status;
}

/* ---- Blocks ---- */

/* Of a tensor that is used in place. */
static char *element_of(const run *r, int k, size_t index) {
    const elt_layout *layout = &r->t->layout;
    return r->by_rows ? elt_element_of(layout, k, index)
                      : layout->data[k] + index * layout->bytes[k];
}

static void store_packed(const run *r, const frame *f, int k, size_t first, size_t count) {
    char *result = f->places[elt_tensor_place(k)];
    const bool casts = r->t->dtypes[k] != r->e->operands[k].dtype;
    if (casts)
        elt_cast(count, r->e->operands[k].dtype, result, r->t->dtypes[k], f->spare);
    elt_copy_range(&r->t->layout, k, first, count, casts ? f->spare : result);
}

/* One kernel's share of what lies ahead, for a block of `count` elements. Outputs count too, as a
 * store must first fetch its line. */
static void prefetch(const run *r, const frame *f, size_t count, size_t kernel) {
    for (int k = 0; k < r->e->tensors; k++) {
        const size_t bytes = count * (size_t)r->t->layout.bytes[k];
        const char *ahead =
            f->places[elt_tensor_place(k)] + (bytes > BURST_BYTES ? bytes : BURST_BYTES);
        const size_t share = whole_lines(bytes / r->e->kernel_steps),
                     end = least(bytes, (kernel + 1) * share);
        for (size_t at = kernel * share; r->accesses[k] == IN_PLACE && at < end; at += LINE)
            __builtin_prefetch(ahead + at, 0, 2);
    }
}

static elt_status run_steps(const run *r, const frame *f, size_t count) {
    const elt_expr *e = r->e;
    elt_status status = ELT_OK;
    size_t kernels = 0;
    for (int at = e->uniform_steps; at < e->step_count && status == ELT_OK;
         at += e->steps[at].length) {
        if (r->prefetches && r->bindings[at].first)
            prefetch(r, f, count, kernels++);
        status = elt_run_step(e, at, r->bindings, f->places, count);
    }
    return status;
}

static elt_status run_block(const run *r, const frame *f, size_t first, size_t count) {
    const elt_expr *e = r->e;
    for (int k = 0; k < e->tensors; k++)
        if (r->accesses[k] == IN_PLACE)
            f->places[elt_tensor_place(k)] = element_of(r, k, first);
        else if (r->accesses[k] == PACKED && k >= e->outputs)
            elt_copy_range(&r->t->layout, k, first, count, f->places[elt_tensor_place(k)]);
    if (elt_is_recording())
        elt_record_steps(e, r->bindings, count);
    const elt_status status = run_steps(r, f, count);
    for (int k = 0; k < e->outputs && status == ELT_OK; k++)
        if (r->accesses[k] == PACKED)
            store_packed(r, f, k, first, count);
    return status;
}

/* On long arrays a short first block brings the output to the start of a cache line. */
static size_t block_at(const run *r, size_t first, size_t left) {
    const elt_layout *layout = &r->t->layout;
    const size_t row = (size_t)layout->axes[0].size;
    left = r->by_rows ? least(left, row - first % row) : left;
    if (left < 4 * r->block || r->accesses[ELT_FIRST_OUTPUT] != IN_PLACE)
        return least(left, r->longest);
    const size_t gap = -(uintptr_t)element_of(r, ELT_FIRST_OUTPUT, first) % LINE;
    const size_t head = gap ? gap / (size_t)layout->bytes[ELT_FIRST_OUTPUT] : 0;
    return head > 0 && r->block >= WHOLE_VECTORS ? head : least(left, r->longest);
}

static elt_status run_range(const void *job, size_t first, size_t count) {
    const run *r = job;
    frame f;
    if (!make_frame(r, &f))
        return elt_fail(ELT_ERROR_MEMORY,
                        "out of memory; the run may have written part of the output");
    elt_status status = prepare(r, &f);
    for (size_t done = 0, length; done < count && status == ELT_OK; done += length) {
        length = block_at(r, first + done, count - done);
        status = run_block(r, &f, first + done, length);
    }
    free(f.memory);
    return status;
}

elt_status elt_run_in_blocks(const elt_expr *e, const elt_tensors *t, elt_blocking blocking,
                             int32_t calls_limit) {
    run r = {e, t, .bindings = malloc(e->step_count * sizeof *r.bindings)};
    if (!r.bindings)
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    plan(&r, blocking);
    elt_status status = elt_bind_steps(e, r.block, r.bindings);
    if (status == ELT_OK)
        status =
            elt_parallel(elt_block_threads(e, blocking, t->n, calls_limit), t->n, run_range, &r);
    free(r.bindings);
    return status;
}
