/* Takes each batch of rows through a reducer's passes.
 *
 * A long row is totalled in chunks, whose totals are joined in their order. The chunks are the same
 * on one thread as on many, so the bits are too. */
#include "runtime/reduce/reduction.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/arrays/tiles.h"
#include "runtime/base/error.h"
#include "runtime/base/threads.h"
#include "runtime/reduce/panels.h"
#include "runtime/registry/rules.h"

enum {
    CHUNK = 1 << 16,
    MOST_ROUNDS = 8,     /* of one pass; no row is known to need more than four */
    SHARED_TOTALS = 128, /* that threads leave to be joined, at a time */
    BLOCKS = ELT_BATCH_ROWS / ELT_TOTALS_ROWS
};

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static size_t pieces(size_t n, size_t piece) { return (n + piece - 1) / piece; }

static elt_status out_of_memory(void) {
    return elt_fail(ELT_ERROR_MEMORY,
                    "out of memory; the call may have written part of the output");
}

/* Free `*memory` afterwards, which is NULL if none is needed. */
static bool find_scratch(elt_row_batch *b, void **memory) {
    const size_t bytes = b->plan->scratch_bytes;
    *memory = bytes ? malloc(bytes + ELT_LINE_BYTES) : NULL;
    b->scratch = bytes ? (char *)*memory + -(uintptr_t)*memory % ELT_LINE_BYTES : (char *)b;
    return *memory || !bytes;
}

/* ---- One chunk ---- */

/* A pass over a batch, or the writing of its rows if `pass` is NULL. */
typedef struct {
    elt_row_batch *batch;
    const elt_pass *pass;
    const elt_facts *facts;
    int32_t threads;
    size_t first_chunk;
    elt_totals *totals; /* of that chunk and the next ones */
} sweep;

static bool keeps_terms(const sweep *s) {
    const elt_reducer *reducer = s->batch->plan->reducer;
    return reducer->keeps_terms && s->pass != &reducer->passes[0];
}

/* Terms that were kept are still there, unless a buffer has since held another panel. */
static elt_status write_panel(const sweep *s, elt_row_batch *b, size_t first, size_t n) {
    const elt_panelling *plan = b->plan;
    const bool are_kept = keeps_terms(s) && (!plan->buffers_terms || plan->length == plan->r->n);
    if (are_kept)
        b->loaded = first;
    const elt_status status = elt_load_panel(b, first, n, true);
    if (status != ELT_OK)
        return status;
    if (keeps_terms(s) && !are_kept)
        plan->reducer->passes[1].total(&b->panel);
    elt_aim_at_output(b, first);
    plan->reducer->write(&b->panel);
    elt_store_panel(b, first);
    return ELT_OK;
}

static elt_status sweep_chunk(const sweep *s, elt_row_batch *b, size_t chunk, elt_totals *totals) {
    const elt_panelling *plan = b->plan;
    const size_t start = chunk * CHUNK, end = least(start + CHUNK, plan->r->n);
    elt_panel *p = &b->panel;
    p->facts = s->facts;
    p->totals = totals;
    elt_status status = ELT_OK;
    size_t first = start;
    do {
        const size_t n = least(plan->length, end - first);
        p->begins = !s->pass || first == start;
        p->ends = !s->pass || first + n == end;
        if (!s->pass)
            status = write_panel(s, b, first, n);
        else if ((status = elt_load_panel(b, first, n, false)) == ELT_OK)
            s->pass->total(p);
        first += n;
    } while (first < end && status == ELT_OK);
    return status;
}

/* ---- One batch ---- */

static size_t blocks_of(const elt_row_batch *b) {
    return pieces(elt_real_rows(b), ELT_TOTALS_ROWS);
}

static elt_status sweep_chunks(const void *job, size_t first, size_t count) {
    const sweep *s = job;
    elt_row_batch own = *s->batch;
    void *memory;
    own.loaded = SIZE_MAX;
    elt_status status = find_scratch(&own, &memory) ? ELT_OK : out_of_memory();
    for (size_t i = first; i < first + count && status == ELT_OK; i++)
        status = sweep_chunk(s, &own, s->first_chunk + i, s->totals + i * blocks_of(&own));
    free(memory);
    return status;
}

static elt_status sweep_long_rows(sweep s, elt_totals *totals) {
    const size_t chunks = pieces(s.batch->plan->r->n, CHUNK), blocks = blocks_of(s.batch);
    const size_t at_once = least(chunks, SHARED_TOTALS / blocks);
    s.totals = aligned_alloc(_Alignof(elt_totals), at_once * blocks * sizeof *totals);
    if (!s.totals)
        return out_of_memory();
    memset(s.totals, 0, at_once * blocks * sizeof *totals);
    elt_status status = ELT_OK;
    for (; s.first_chunk < chunks && status == ELT_OK; s.first_chunk += at_once) {
        const size_t count = least(at_once, chunks - s.first_chunk);
        status = elt_parallel_tasks(s.threads, count, sweep_chunks, &s);
        for (size_t i = 0; i < count && s.pass; i++)
            if (s.first_chunk + i == 0)
                memcpy(totals, s.totals, blocks * sizeof *totals);
            else
                s.pass->join(elt_real_rows(s.batch), totals, s.totals + i * blocks);
    }
    free(s.totals);
    return status;
}

static elt_status sweep_rows(const sweep *s, elt_totals *totals) {
    return s->batch->plan->r->n > CHUNK ? sweep_long_rows(*s, totals)
                                        : sweep_chunk(s, s->batch, 0, totals);
}

static elt_status reduce_batch(elt_row_batch *b, int32_t threads) {
    const elt_reduction *r = b->plan->r;
    const elt_reducer *reducer = b->plan->reducer;
    elt_facts facts;
    elt_totals totals[BLOCKS];
    elt_batch batch = {elt_real_rows(b), r->n, totals, r->params, true};
    sweep s = {b, reducer->passes, &facts, .threads = threads};
    if (reducer->start)
        reducer->start(batch.rows, &facts);
    for (int round = 1; s.pass < reducer->passes + 2 && s.pass->total; round++) {
        const elt_status status = sweep_rows(&s, totals);
        if (status != ELT_OK)
            return status;
        batch.may_repeat = round < MOST_ROUNDS;
        s.pass += !s.pass->conclude(&batch, &facts);
    }
    s.pass = NULL;
    if (reducer->write)
        return sweep_rows(&s, totals);
    elt_store_results(b, &facts.at[ELT_RESULT]);
    return ELT_OK;
}

/* ---- All rows ---- */

/* A batch ends where the first axis of the rows does. */
typedef struct {
    elt_panelling plan;
    size_t rows_on_axis, batches_on_axis;
    int32_t threads_in_row;
} work;

static elt_status reduce_batches(const void *job, size_t first, size_t count) {
    const work *w = job;
    elt_row_batch b = {.plan = &w->plan};
    void *memory = NULL;
    elt_status status =
        w->plan.r->n > CHUNK || find_scratch(&b, &memory) ? ELT_OK : out_of_memory();
    size_t line = first ? first / w->batches_on_axis : 0;
    size_t place = (first - line * w->batches_on_axis) * w->plan.rows;
    for (; count > 0 && status == ELT_OK; count--) {
        b.first = line * w->rows_on_axis + place;
        b.rows = least(w->plan.rows, w->rows_on_axis - place);
        b.loaded = SIZE_MAX;
        status = reduce_batch(&b, w->threads_in_row);
        place += b.rows;
        line += place == w->rows_on_axis;
        place = place == w->rows_on_axis ? 0 : place;
    }
    free(memory);
    return status;
}

/* Threads share the batches, or the chunks of each where there are more of those. */
elt_status elt_run_reduction(const elt_reduction *r) {
    work w;
    elt_plan_panels(&w.plan, r);
    if (r->threads > 1 && !w.plan.is_across)
        w.plan.rows = least(w.plan.rows, pieces(CHUNK, r->n + 1));
    w.rows_on_axis = (size_t)r->layout->axes[r->row_axes].size;
    w.batches_on_axis = pieces(w.rows_on_axis, w.plan.rows);
    const size_t batches = r->rows / w.rows_on_axis * w.batches_on_axis;
    w.threads_in_row = batches < r->n / CHUNK ? r->threads : 1;
    return elt_parallel_tasks(w.threads_in_row > 1 ? 1 : r->threads, batches, reduce_batches, &w);
}

elt_status elt_reduce_rows(const elt_variant *v, int32_t threads, size_t rows, size_t n,
                           const elt_arrays *x) {
    int64_t strides[2][ELT_MAX_TENSORS];
    elt_layout layout;
    elt_reduction r = {v, x->params, threads, &layout, 1, rows, .n = n};
    elt_lay_out_rows(v->def.op, v->def.dtype, rows, n, x, strides[0], &layout, r.sources);
    return elt_run_reduction(&r);
}

void elt_lay_out_rows(elt_op op, elt_dtype dtype, size_t rows, size_t n, const elt_arrays *x,
                      int64_t *room, elt_layout *layout, elt_source sources[]) {
    const elt_op_def *def = elt_op_entry(op);
    const bool gives_rows = elt_gives_rows(op);
    layout->outputs = layout->tensors = 1;
    layout->rank = 2;
    int64_t *along = room, *down = room + ELT_MAX_TENSORS;
    layout->axes[0] = (elt_axis){(int64_t)n, along};
    layout->axes[1] = (elt_axis){(int64_t)rows, down};
    layout->data[ELT_FIRST_OUTPUT] = x->out[0];
    along[ELT_FIRST_OUTPUT] = gives_rows;
    down[ELT_FIRST_OUTPUT] = gives_rows ? (int64_t)n : 1;
    for (uint32_t i = 0; i < def->inputs; i++) {
        if (!x->in[i] && elt_is_weight(op, i))
            continue;
        const int k = sources[i].tensor = layout->tensors++;
        layout->data[k] = (char *)x->in[i];
        along[k] = 1;
        down[k] = elt_is_weight(op, i) ? 0 : (int64_t)n;
    }
    for (int k = 0; k < layout->tensors; k++) {
        layout->dtypes[k] = dtype;
        layout->bytes[k] = elt_dtype_entry(dtype)->bytes;
    }
}
