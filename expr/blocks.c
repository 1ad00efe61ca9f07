#include "expr/blocks.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/arrays/walk.h"
#include "runtime/base/error.h"
#include "runtime/base/threads.h"
#include "runtime/dispatch/policy.h"
#include "runtime/dispatch/record.h"

enum {
    ROOM = 120 << 10,          /* for slots and buffers: under malloc's threshold for fresh pages */
    PREFETCHED_FROM = 8 << 20, /* bytes of all tensors together; on fewer, prefetches only cost */
    STREAMED_FROM = 32 << 20,  /* the same; on fewer, the next reader finds much in the cache */
    SHORT_BLOCK_BYTES = 2048,
    CHAIN_TILE = ELT_TILE_BYTES / sizeof(float), /* elements, at most */
    PREFETCH_AHEAD = 4096,
    FEW_STEPS = 32,
    LITTLE_BYTES = 4096 /* which a run takes from the stack */
};

typedef struct {
    const elt_expr *e;
    elt_binding *bindings;
    const elt_formula_variant *compiled; /* or NULL */
    size_t slot_length;
    bool prefetches;
    uint32_t streamed;                      /* the outputs that may bypass the caches, as bits */
    uint16_t fetched[ELT_MAX_OPERANDS + 1]; /* the places to prefetch, and then 0 */
    elt_walk walk;
} run;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* ---- Planning ---- */

/* One loop has all its values in registers, or on its own stack. */
static size_t slots_in_use(const elt_expr *e, const elt_formula_variant *compiled) {
    return elt_is_one_part(e, compiled) ? 0 : e->slot_count;
}

/* Chains are slow on what is left after their whole tiles, which for f64 have half the elements. */
static size_t length_within(const elt_expr *e, size_t slots, size_t block_bytes) {
    const size_t most = least(block_bytes, ROOM / (slots + 1)) / e->widest;
    return most >= CHAIN_TILE       ? most - most % CHAIN_TILE
           : most >= CHAIN_TILE / 2 ? CHAIN_TILE / 2
                                    : (size_t)elt_whole_vectors((int64_t)most);
}

static bool prefetches(const elt_expr *e, const elt_formula_variant *compiled, size_t n) {
    return compiled ? compiled->prefetches : n >= PREFETCHED_FROM / e->traffic;
}

static bool streams(const elt_expr *e, const elt_formula_variant *compiled, size_t n) {
    return compiled ? compiled->streams : n >= STREAMED_FROM / e->traffic;
}

/* One loop takes any length at once, and so does one chain, which needs only a tile of each slot.
 * Both do their own prefetching.
 *
 * Otherwise memory is read only while the steps use it or ask for it, and meanwhile little else
 * gets done. So on long arrays blocks are short, and each prefetches a later one in bursts between
 * its kernels. */
static size_t block_length(const elt_expr *e, const elt_formula_variant *compiled,
                           elt_blocking blocking, size_t n, bool is_prefetched) {
    if (elt_is_one_part(e, compiled) && !e->tally) /* ops are recorded by the block */
        return n;
    const bool is_short = !e->is_one_chain && is_prefetched;
    const size_t length = length_within(
        e, e->slot_count, least(blocking.block_bytes, is_short ? SHORT_BLOCK_BYTES : SIZE_MAX));
    return e->is_one_chain && length >= CHAIN_TILE ? n : least(length, n);
}

size_t elt_block_length(const elt_expr *e, const elt_formula_variant *compiled,
                        elt_blocking blocking, size_t n) {
    return block_length(e, compiled, blocking, n, prefetches(e, compiled, n));
}

/* Each thread gets at least half of the work at which a second one pays. */
int32_t elt_block_threads(const elt_expr *e, elt_blocking blocking, size_t n, int32_t calls_limit) {
    const double shares = 2.0 * (double)n * (double)e->work / (double)blocking.threads_from;
    return shares < 2
               ? 1
               : elt_allowed_threads(shares < ELT_MAX_THREADS ? (int32_t)shares : ELT_MAX_THREADS,
                                     calls_limit);
}

elt_status elt_bind_blocks(const elt_expr *e, elt_blocking blocking, size_t n,
                           elt_binding *bindings) {
    return elt_bind_steps(e, least(n, length_within(e, e->slot_count, blocking.block_bytes)),
                          bindings);
}

/* The last step that reads an input which has the output's memory, or -1. */
static int last_read_under(const elt_expr *e, const elt_layout *layout, int output) {
    int last = -1;
    for (int k = e->outputs; k < e->tensors; k++)
        if (layout->data[k] == layout->data[output] && e->operands[k].step > last)
            last = e->operands[k].step;
    return last;
}

/* An output waits in a buffer if a later step reads the input whose memory it has. One loop reads
 * all before it writes anything. */
static elt_access least_access(const run *r, const elt_layout *layout, int tensor) {
    const elt_expr *e = r->e;
    if (tensor >= e->outputs)
        return e->operands[tensor].step < 0 ? ELT_UNREAD : ELT_IN_PLACE;
    const bool waits = last_read_under(e, layout, tensor) > e->operands[tensor].step;
    return waits && !elt_is_one_part(e, r->compiled) ? ELT_PACKED : ELT_IN_PLACE;
}

/* In place each line has just been read, and a streaming store to it is slower than a plain one.
 * Nor may a later step have to fetch an output back from memory. */
static uint32_t streamable_outputs(const run *r, const elt_layout *layout) {
    uint32_t outputs = 0;
    for (int k = 0; k < r->e->outputs; k++)
        if (r->walk.operands[k].access == ELT_IN_PLACE && last_read_under(r->e, layout, k) < 0)
            outputs |= 1U << k;
    return elt_is_one_part(r->e, r->compiled) ? outputs : outputs & ~r->e->read_outputs;
}

/* Outputs count too, unless they stream, as a store must first have its line. */
static void list_fetched(run *r) {
    uint16_t *next = r->fetched;
    for (int k = r->prefetches ? r->e->tensors : 0; k-- > 0;)
        if (r->walk.operands[k].access == ELT_IN_PLACE &&
            !(k < r->e->outputs && r->streamed >> k & 1))
            *next++ = (uint16_t)elt_tensor_place(k);
    *next = 0;
}

static void plan(run *r, elt_layout *layout, size_t n, elt_blocking blocking) {
    const elt_expr *e = r->e;
    for (int k = 0; k < e->tensors; k++)
        r->walk.operands[k] =
            (elt_walk_operand){.dtype = e->operands[k].dtype,
                               .bytes = (int32_t)elt_dtype_entry(e->operands[k].dtype)->bytes,
                               .access = least_access(r, layout, k)};
    const size_t slots = slots_in_use(e, r->compiled);
    const elt_walk_limits limits = {
        .room = ROOM,
        .step_bytes = (int64_t)(slots * e->widest),
        .longest = (int64_t)length_within(e, slots, blocking.block_bytes),
        .longest_direct = (int64_t)block_length(e, r->compiled, blocking, n, r->prefetches)};
    elt_plan_walk(&r->walk, layout, &limits);
    const size_t longest = least((size_t)limits.longest, e->is_one_chain ? CHAIN_TILE : SIZE_MAX);
    r->slot_length = slots ? least((size_t)r->walk.tiling.area, longest) : 0;
    r->streamed = streams(e, r->compiled, n) ? streamable_outputs(r, layout) : 0;
    list_fetched(r);
}

/* ---- Running ---- */

/* Gives cells and slots their places, and computes what is the same in every block. */
static elt_status prepare(const run *r, char **places, elt_c128 *cells, char *slots,
                          size_t slot_bytes) {
    const elt_expr *e = r->e;
    memcpy(cells, e->cells, e->cell_count * sizeof *cells);
    places[0] = NULL;
    for (int k = 0; k < e->tensors; k++)
        places[elt_tensor_place(k)] = r->walk.tiling.layout->data[k];
    for (int i = 0; i < e->cell_count; i++)
        places[elt_cell_place(e, i)] = (char *)&cells[i];
    for (int i = 0; i < e->slot_count; i++)
        places[elt_slot_place(e, i)] = slots + i * slot_bytes;
    elt_status status = ELT_OK;
    for (int at = 0; at < e->uniform_steps && status == ELT_OK; at++)
        status = elt_run_step(e, at, r->bindings, places, 1, (elt_traffic){0});
    for (const elt_spread *s = e->spreads; s < e->spreads + e->spread_count; s++)
        elt_copy_strided(r->slot_length, s->bytes, places[s->cell], 0, places[s->slot], 1);
    return status;
}

/* One of so many bursts, which together fetch as much of each array as a block takes. */
static void prefetch(const run *r, char *const *places, size_t count, size_t burst, size_t bursts) {
    const size_t share = (count + bursts - 1) / bursts;
    for (const uint16_t *place = r->fetched; *place; place++) {
        const size_t bytes = (size_t)r->walk.operands[*place - elt_tensor_place(0)].bytes;
        elt_fetch_lines(places[*place] + PREFETCH_AHEAD + burst * share * bytes, share * bytes);
    }
}

static elt_status run_block(const run *r, char *const *places, size_t count) {
    const elt_expr *e = r->e;
    if (elt_is_recording())
        elt_record_steps(e, r->bindings, count);
    const elt_part *part = r->compiled ? r->compiled->parts : NULL;
    elt_status status = ELT_OK;
    const elt_traffic traffic = {r->streamed, e->is_one_chain ? r->fetched : NULL};
    const size_t bursts =
        !r->prefetches || e->is_one_chain ? 0 : e->kernel_steps + !e->kernel_steps;
    size_t burst = 0;
    for (int at = e->uniform_steps; at < e->step_count && status == ELT_OK;) {
        if (part && part->quick && part->first == at) {
            elt_run_part(e, part, places, count, r->prefetches, r->streamed);
            at = part++->end;
            continue;
        }
        if (burst < bursts && (r->bindings[at].first || !e->kernel_steps))
            prefetch(r, places, count, burst++, bursts);
        status = elt_run_step(e, at, r->bindings, places, count, traffic);
        at += e->steps[at].length;
    }
    return status;
}

/* A thread's memory holds the walker's scratch, the slots, the cells and the list of places. */
static elt_status run_range(const void *job, size_t first, size_t count) {
    const run *r = job;
    const elt_expr *e = r->e;
    const size_t slot_bytes = elt_whole_lines(r->slot_length * e->widest);
    const size_t bytes = ELT_LINE_BYTES + r->walk.scratch_bytes + e->slot_count * slot_bytes +
                         e->cell_count * sizeof *e->cells +
                         elt_slot_place(e, e->slot_count) * sizeof(char *);
    char little[LITTLE_BYTES], *memory = bytes <= sizeof little ? little : malloc(bytes);
    if (!memory)
        return elt_fail(ELT_ERROR_MEMORY,
                        "out of memory; the run may have written part of the output");
    char *scratch = memory + -(uintptr_t)memory % ELT_LINE_BYTES,
         *slots = scratch + r->walk.scratch_bytes;
    elt_c128 *cells = (elt_c128 *)(slots + e->slot_count * slot_bytes);
    char **places = (char **)(cells + e->cell_count);

    elt_walker walker;
    elt_start_walker(&walker, &r->walk, first, count, scratch, places + elt_tensor_place(0));
    elt_status status = prepare(r, places, cells, slots, slot_bytes);
    for (size_t n; status == ELT_OK && (n = elt_load_tile(&walker)) > 0;)
        if ((status = run_block(r, places, n)) == ELT_OK)
            elt_store_tile(&walker);
    if (r->streamed)
        atomic_thread_fence(memory_order_seq_cst); /* other threads may now read them */
    if (memory != little)
        free(memory);
    return status;
}

static elt_status plan_and_run(const elt_expr *e, elt_layout *layout, size_t n,
                               elt_blocking blocking, int32_t calls_limit, size_t outer_bytes) {
    run r;
    r.e = e;
    elt_binding few[FEW_STEPS];
    r.bindings = e->step_count <= FEW_STEPS ? few : malloc(e->step_count * sizeof *few);
    if (!r.bindings)
        return elt_fail(ELT_ERROR_MEMORY, "out of memory");
    if (e->tally)
        elt_record_run(e->tally, n);
    elt_status status = elt_bind_blocks(e, blocking, n, r.bindings);
    r.compiled = status ? NULL : elt_compiled_variant(e, r.bindings, n);
    r.prefetches = outer_bytes >= PREFETCHED_FROM || prefetches(e, r.compiled, n);
    plan(&r, layout, n, blocking);
    if (status == ELT_OK)
        status = elt_parallel(elt_block_threads(e, blocking, n, calls_limit), r.walk.tiling.end,
                              run_range, &r);
    if (r.bindings != few)
        free(r.bindings);
    return status;
}

elt_status elt_run_in_blocks(const elt_expr *e, elt_layout *layout, size_t n, elt_blocking blocking,
                             int32_t calls_limit) {
    return plan_and_run(e, layout, n, blocking, calls_limit, 0);
}

elt_status elt_run_on_panel(const elt_expr *e, elt_layout *box, size_t outer_bytes) {
    size_t n = 1;
    for (int i = 0; i < box->rank; i++)
        n *= (size_t)box->axes[i].size;
    return plan_and_run(e, box, n, elt_table_blocking(), 1, outer_bytes);
}
