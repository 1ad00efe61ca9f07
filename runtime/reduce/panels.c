#include "runtime/reduce/panels.h"

#include <limits.h>
#include <string.h>

#include "runtime/arrays/cast.h"
#include "runtime/arrays/walk.h"
#include "runtime/registry/rules.h"

enum {
    COPY_ROOM = 16 << 10,
    LONG_LINE = 32,  /* pays for a call that casts it */
    LINES_AHEAD = 4, /* how far the output is fetched across rows */
    OUT = ELT_FIRST_OUTPUT
};

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static bool is_given(elt_source s) { return s.tensor || s.formula; }

/* ---- Between tensors and buffers ---- */

/* Of a row. The last stands for the one after it. */
static char *origin_of(const elt_panelling *plan, size_t index, int tensor) {
    const elt_layout *layout = plan->r->layout;
    const elt_axis *axis = layout->axes + plan->r->row_axes;
    int64_t offset = 0, row = (int64_t)(index < plan->r->rows ? index : index - 1);
    for (; axis + 1 < layout->axes + layout->rank; row /= axis++->size)
        offset += row % axis->size * axis->strides[tensor];
    return layout->data[tensor] + (offset + row * axis->strides[tensor]) * layout->bytes[tensor];
}

static bool has_dense_lines(const elt_layout *box, int k) {
    return box->axes[0].strides[k] == 1 && (uintptr_t)box->data[k] % (uintptr_t)box->bytes[k] == 0;
}

/* Copies and casts the box's one input to its output. */
static void copy(elt_layout *box, elt_dtype dtype) {
    const elt_axis *line = box->axes, *down = line + 1;
    if (has_dense_lines(box, OUT) && has_dense_lines(box, 1) &&
        (box->rank == 1 || (box->rank == 2 && line->size >= LONG_LINE))) {
        const char *from = box->data[1];
        char *to = box->data[OUT];
        elt_cast((size_t)line->size, box->dtypes[1], from, box->dtypes[OUT], to);
        for (int64_t i = 1; box->rank == 2 && i < down->size; i++)
            elt_cast((size_t)line->size, box->dtypes[1],
                     from + i * down->strides[1] * box->bytes[1], box->dtypes[OUT],
                     to + i * down->strides[OUT] * box->bytes[OUT]);
        return;
    }
    elt_walk walk;
    const size_t bytes = elt_dtype_entry(dtype)->bytes;
    walk.operands[0] = walk.operands[1] =
        (elt_walk_operand){.dtype = dtype, .bytes = (int32_t)bytes};
    elt_plan_walk(&walk, box,
                  &(elt_walk_limits){COPY_ROOM, .longest = COPY_ROOM, .longest_direct = INT64_MAX});
    char *arrays[2], *scratch = __builtin_alloca_with_align(walk.scratch_bytes + 1,
                                                            (size_t)ELT_LINE_BYTES * CHAR_BIT);
    elt_walker walker;
    elt_start_walker(&walker, &walk, 0, walk.tiling.end, scratch, arrays);
    for (size_t n; (n = elt_load_tile(&walker)) > 0; elt_store_tile(&walker))
        memcpy(arrays[OUT], arrays[1], n * bytes);
}

/* A buffer and some neighbouring tensors. The buffer comes first unless they are the output. */
typedef struct {
    elt_layout box;
    const elt_layout *whole;
    int first, count;
} pairing;

static int buffer_place(const pairing *p) { return p->first == OUT; }
static int tensor_place(const pairing *p, int i) { return i + (p->first != OUT); }

static void add_axis(pairing *p, int axis, int64_t size, int64_t buffer_stride) {
    if (size == 1)
        return;
    int64_t *strides = elt_add_axis(&p->box, size);
    strides[buffer_place(p)] = buffer_stride;
    for (int i = 0; i < p->count; i++)
        strides[tensor_place(p, i)] = p->whole->axes[axis].strides[p->first + i];
}

/* Adds the axes of the largest box that starts at a row's element `first`, and has at most n of its
 * elements. Returns how many it has. */
static int64_t add_row_axes(pairing *p, int row_axes, int64_t first, int64_t n, int64_t stride) {
    int64_t count = 1;
    bool is_whole = true;
    for (int a = 0; a < row_axes; a++) {
        const elt_axis *axis = &p->whole->axes[a];
        const int64_t place = first % axis->size;
        const int64_t side = is_whole ? (int64_t)least(n / count, axis->size - place) : 1;
        add_axis(p, a, side, count * stride);
        for (int i = 0, k = p->first; i < p->count; i++, k++)
            p->box.data[tensor_place(p, i)] += place * axis->strides[k] * p->whole->bytes[k];
        count *= side;
        is_whole &= side == axis->size;
        first /= axis->size;
    }
    return count;
}

/* Between a panel's buffer and a source, or the output if that is no source. */
static elt_status transfer(const elt_row_batch *b, elt_source s, size_t first, size_t n,
                           size_t rows, char *buffer) {
    const elt_panelling *plan = b->plan;
    const elt_reduction *r = plan->r;
    pairing p;
    p.whole = r->layout;
    p.first = s.formula ? 1 : s.tensor;
    p.count = s.formula ? r->layout->tensors - 1 : 1;
    p.box.outputs = 1;
    p.box.tensors = 1 + p.count;
    p.box.room = __builtin_alloca(sizeof(int64_t) * (r->row_axes + 1) * p.box.tensors);
    p.box.dtypes[buffer_place(&p)] = plan->dtype;
    p.box.bytes[buffer_place(&p)] = (int64_t)plan->bytes;
    const int64_t along = plan->is_across ? (int64_t)rows : 1;
    elt_status status = ELT_OK;
    for (size_t done = 0; done < n && status == ELT_OK;) {
        p.box.rank = 0;
        p.box.data[buffer_place(&p)] = buffer + done * along * plan->bytes;
        for (int i = 0; i < p.count; i++) {
            p.box.data[tensor_place(&p, i)] = origin_of(b->plan, b->first, p.first + i);
            p.box.dtypes[tensor_place(&p, i)] = r->layout->dtypes[p.first + i];
            p.box.bytes[tensor_place(&p, i)] = r->layout->bytes[p.first + i];
        }
        done += add_row_axes(&p, r->row_axes, (int64_t)(first + done), (int64_t)(n - done), along);
        add_axis(&p, r->row_axes, (int64_t)rows, plan->is_across ? 1 : (int64_t)n);
        elt_simplify_layout(&p.box);
        if (s.formula)
            status = r->compute(s.formula, &p.box);
        else
            copy(&p.box, plan->dtype);
    }
    return status;
}

/* ---- Panels ---- */

static elt_lines lines_of(const elt_row_batch *b, int tensor, size_t first) {
    const elt_panelling *plan = b->plan;
    const elt_axis *axes = plan->r->layout->axes;
    const ptrdiff_t bytes = plan->r->layout->bytes[tensor];
    return (elt_lines){origin_of(b->plan, b->first, tensor) +
                           (ptrdiff_t)first * axes[0].strides[tensor] * bytes,
                       axes[!plan->is_across].strides[tensor] * bytes};
}

static elt_lines buffer_of(const elt_row_batch *b, int index, size_t n) {
    const elt_panelling *plan = b->plan;
    return (elt_lines){b->scratch + index * plan->buffer_bytes,
                       (ptrdiff_t)((plan->is_across ? b->rows : n) * plan->bytes)};
}

/* A sum takes the parts apart. For a dot product, (a, b) times (c, -d) and then times (d, c) are
 * real ones of twice the length. */
static void unfold(const elt_row_batch *b, elt_panel *p) {
    const size_t count = p->rows * p->n, part = b->plan->bytes / 2, bytes = 2 * count * part;
    const char *x = p->in[0].data, *y = p->in[1].data;
    char *left = p->in[0].data = buffer_of(b, 2, 0).data;
    p->rows *= 2;
    if (!x) /* the rows are empty */
        return;
    if (!y) {
        elt_copy_strided(count, part, x, 2, left, 1);
        elt_copy_strided(count, part, x + part, 2, left + count * part, 1);
        p->in[0].step /= 2;
        return;
    }
    char *right = p->in[1].data = buffer_of(b, 4, 0).data;
    memcpy(left, x, bytes);
    memcpy(left + bytes, x, bytes);
    memcpy(right, y, bytes);
    for (size_t sign = 2 * part - 1; sign < bytes; sign += 2 * part)
        ((uint8_t *)right)[sign] ^= 0x80;
    elt_copy_strided(count, part, y + part, 2, right + bytes, 2);
    elt_copy_strided(count, part, y, 2, right + bytes + part, 2);
    p->n *= 2;
}

/* From the first input to the rows of the next batch, even if they will pass through a buffer.
 * Across long rows it is to the lines of the next group. */
static ptrdiff_t distance_ahead(const elt_row_batch *b, size_t first, const elt_panel *p) {
    const elt_reduction *r = b->plan->r;
    const int k = r->sources[0].tensor;
    if (!k || r->row_axes > 1)
        return 0;
    const bool goes_down = p->is_across && r->n > ELT_PANEL_MULTIPLE;
    const int64_t steps =
        r->layout->axes[0].strides[k] * (int64_t)(first + (goes_down ? ELT_PANEL_MULTIPLE : 0));
    const char *origin = origin_of(b->plan, b->first + (goes_down ? 0 : b->rows), k);
    return (ptrdiff_t)((uintptr_t)origin + (uintptr_t)(steps * r->layout->bytes[k]) -
                       (uintptr_t)p->in[0].data);
}

/* Whole rows stay loaded from pass to pass, with their weights. */
elt_status elt_load_panel(elt_row_batch *b, size_t first, size_t n, bool with_weights) {
    const elt_panelling *plan = b->plan;
    const bool is_whole = n == plan->r->n;
    if (is_whole && b->loaded == first)
        return ELT_OK;
    const int inputs = plan->reducer->write && !with_weights && !is_whole ? 1 : ELT_MAX_INPUTS;
    elt_panel *p = &b->panel;
    p->rows = b->rows;
    p->n = n;
    p->is_across = plan->is_across;
    p->is_bf16 = plan->is_bf16;
    p->streams = plan->streams;
    p->carried = b->scratch + plan->scratch_bytes - plan->carried_bytes;
    elt_status status = ELT_OK;
    for (int i = 0; i < inputs && status == ELT_OK; i++) {
        const elt_source s = plan->r->sources[i];
        p->in[i] = !is_given(s)           ? (elt_lines){NULL, 0}
                   : plan->is_buffered[i] ? buffer_of(b, i, n)
                                          : lines_of(b, s.tensor, first);
        if (!plan->is_buffered[i] || (i == 0 && b->loaded == first))
            continue;
        p->in[i].step = plan->is_shared[i] ? 0 : p->in[i].step;
        status = transfer(b, s, first, n, plan->is_shared[i] ? 1 : b->rows, p->in[i].data);
    }
    /* The passes fetch `out`, which a streamed output must be spared. */
    p->out = plan->buffers_output || plan->buffers_terms ? buffer_of(b, plan->output_buffer, n)
             : plan->reducer->write && !plan->streams    ? lines_of(b, OUT, first)
                                                         : p->in[0];
    b->loaded = first;
    p->ahead = distance_ahead(b, first, p);
    if (plan->is_complex)
        unfold(b, p);
    return status;
}

/* A buffered input is fetched while rows are written, unless a second pass has done that. */
void elt_aim_at_output(elt_row_batch *b, size_t first) {
    const elt_panelling *plan = b->plan;
    elt_panel *p = &b->panel;
    const uintptr_t next_input = (uintptr_t)p->in[0].data + (uintptr_t)p->ahead;
    if (plan->reducer->keeps_terms)
        p->in[0] = p->out;
    if (!plan->buffers_output)
        p->out = lines_of(b, OUT, first);
    p->ahead = plan->is_buffered[0] && !plan->reducer->passes[1].total
                   ? (ptrdiff_t)(next_input - (uintptr_t)p->out.data)
               : p->is_across ? LINES_AHEAD * p->out.step
                              : ELT_NEAR_BYTES;
}

void elt_store_panel(const elt_row_batch *b, size_t first) {
    if (b->plan->buffers_output)
        transfer(b, (elt_source){OUT, NULL}, first, b->panel.n, b->rows, b->panel.out.data);
}

void elt_store_results(const elt_row_batch *b, const void *results) {
    const elt_panelling *plan = b->plan;
    const elt_layout *layout = plan->r->layout;
    elt_c128 joined[ELT_BATCH_ROWS / 2], cast[ELT_BATCH_ROWS];
    if (plan->is_complex) {
        const size_t part = plan->bytes / 2;
        elt_copy_strided(b->rows, part, results, 1, joined, 2);
        elt_copy_strided(b->rows, part, (const char *)results + b->rows * part, 1,
                         (char *)joined + part, 2);
        results = joined;
    }
    if (layout->dtypes[OUT] != plan->dtype) {
        elt_cast(b->rows, plan->dtype, results, layout->dtypes[OUT], cast);
        results = cast;
    }
    elt_copy_strided(b->rows, (size_t)layout->bytes[OUT], results, 1,
                     origin_of(b->plan, b->first, OUT),
                     layout->axes[plan->r->row_axes].strides[OUT]);
}
