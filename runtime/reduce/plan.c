#include "runtime/reduce/plan.h"

#include <stdlib.h>

#include "runtime/arrays/tiles.h"
#include "runtime/registry/rules.h"

enum {
    BATCH_BYTES = 128 << 10, /* of rows that stay in the second-level cache from pass to pass */
    PANEL_BYTES = 48 << 10,  /* of a lone buffer: enough to pay for starting a formula */
    SHARED_BYTES = 32 << 10, /* of each of several */
    ACROSS_BYTES = 32 << 10, /* of a buffer that lies across */
    ROW_BYTES = 200 << 10,   /* of all buffers, if they can then keep a row from pass to pass */
    FORMULA_ROW_BYTES = 96 << 10, /* the same beside a formula's own memory */
    STREAMED_BYTES = 16 << 20,    /* of an output that would not stay in the cache anyway */
    FEW_COLUMNS = 4, /* with gaps between their lines, they would leave most lanes idle */
    OUT = ELT_FIRST_OUTPUT
};

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static size_t rounded_up(size_t n, size_t unit) { return (n + unit - 1) / unit * unit; }

/* Whether most of the inputs' elements lie nearer from row to row than along a row. A formula of a
 * column and a row has no such grain, and there longer lines are cheaper to fill and to total. */
static bool lies_across(const elt_reduction *r) {
    const elt_axis *along = r->layout->axes, *across = along + r->row_axes;
    const int lone = r->sources[0].tensor;
    int votes = 0, voters = 0;
    bool has_gaps = r->row_axes > 1;
    for (int k = lone ? lone : 1; k < (lone ? lone + 1 : r->layout->tensors); k++)
        if (along->strides[k] && across->strides[k]) {
            votes += llabs(across->strides[k]) < llabs(along->strides[k]) ? 1 : -1;
            voters++;
            has_gaps |= along->strides[k] != across->size * across->strides[k];
        }
    if (!voters && r->compute && !along->strides[OUT])
        return r->n <= ELT_LONGEST_TURNED && (size_t)across->size > r->n;
    return votes > 0 && across->size >= (has_gaps ? FEW_COLUMNS : 2);
}

static bool is_direct(const elt_panelling *plan, int tensor, elt_dtype dtype) {
    const elt_layout *layout = plan->r->layout;
    const elt_axis *inner = &layout->axes[plan->is_across ? plan->r->row_axes : 0];
    return plan->r->row_axes == 1 && !plan->is_complex && layout->dtypes[tensor] == dtype &&
           (inner->strides[tensor] == 1 || inner->size <= 1) &&
           (uintptr_t)layout->data[tensor] % (uintptr_t)layout->bytes[tensor] == 0;
}

/* In place, each line has just been read anyway. Kept terms need a buffer that holds a row. */
static bool suits_streaming(const elt_panelling *plan) {
    const elt_reduction *r = plan->r;
    bool suits = plan->reducer->write && !plan->is_across && !r->compute &&
                 is_direct(plan, OUT, plan->dtype) && r->n >= ELT_ALIGNED_ROW &&
                 r->rows * r->n >= STREAMED_BYTES / plan->bytes &&
                 (!plan->reducer->keeps_terms || r->n <= ROW_BYTES / plan->bytes);
    for (int k = 1; k < r->layout->tensors; k++)
        suits &= r->layout->data[k] != r->layout->data[OUT];
    return suits;
}

/* Whether the elements and the results can all stay bf16 until they are in the lanes. */
static bool suits_bf16(const elt_panelling *plan) {
    const elt_reduction *r = plan->r;
    bool suits = plan->dtype == ELT_F32 && !plan->is_across && !r->compute &&
                 (!plan->reducer->write || is_direct(plan, OUT, ELT_BF16));
    for (const elt_source *s = r->sources; s < r->sources + ELT_MAX_INPUTS; s++)
        suits &= !s->tensor || is_direct(plan, s->tensor, ELT_BF16);
    return suits;
}

size_t elt_panel_length(elt_dtype dtype) { return PANEL_BYTES / elt_dtype_entry(dtype)->bytes; }

/* Passes that read a batch again pay more for each batch than for the second-level cache. */
static void shape_panels(elt_panelling *plan, size_t buffers, bool hold_all_rows) {
    const elt_reduction *r = plan->r;
    const size_t rows = (size_t)r->layout->axes[r->row_axes].size, row_bytes = r->n * plan->bytes;
    const bool reads_again = plan->reducer->write || plan->reducer->passes[1].total;
    const size_t batch_bytes = plan->is_complex             ? SHARED_BYTES / 2
                               : !buffers                   ? BATCH_BYTES
                               : reads_again && !r->compute ? BATCH_BYTES >> (buffers - 1)
                               : buffers > 1                ? SHARED_BYTES
                                                            : PANEL_BYTES;
    const size_t kept_bytes = !reads_again ? batch_bytes
                              : r->compute ? FORMULA_ROW_BYTES / (buffers + !buffers)
                                           : ROW_BYTES / (buffers + !buffers);
    plan->rows = least(rows, buffers && (plan->is_across || plan->is_complex) ? ELT_BATCH_ROWS / 2
                                                                              : ELT_BATCH_ROWS);
    plan->length = r->n;
    if (plan->is_across && buffers) {
        plan->rows = least(plan->rows, ACROSS_BYTES / ELT_PANEL_MULTIPLE / plan->bytes);
        const size_t fitting = ACROSS_BYTES / plan->bytes / plan->rows;
        plan->length = least(r->n, fitting - fitting % ELT_PANEL_MULTIPLE);
    } else if (!plan->is_across && (buffers || reads_again)) {
        const size_t room = hold_all_rows || plan->is_complex ? batch_bytes : BATCH_BYTES;
        plan->rows = least(plan->rows, row_bytes < room ? room / (row_bytes + 1) : 1);
        plan->length = buffers && row_bytes > kept_bytes ? batch_bytes / plan->bytes : r->n;
    }
}

/* There is a buffer for each input up to the last that needs one, and an output or kept terms take
 * the first, unless short rows would then wait for the terms that those before them keep. */
static size_t assign_buffers(elt_panelling *plan, bool *hold_all_rows) {
    const elt_reducer *reducer = plan->reducer;
    size_t buffers = 0;
    plan->buffers_output = reducer->write && !plan->is_bf16 && !is_direct(plan, OUT, plan->dtype);
    plan->buffers_terms =
        reducer->keeps_terms && (plan->buffers_output || plan->is_bf16 || plan->streams);
    *hold_all_rows = plan->buffers_output || plan->buffers_terms;
    for (size_t i = 0; i < ELT_MAX_INPUTS; i++) {
        const elt_source s = plan->r->sources[i];
        const bool stays_bf16 = plan->is_bf16 && (i == 0 || !reducer->write);
        plan->is_buffered[i] =
            s.formula || (s.tensor && !stays_bf16 && !is_direct(plan, s.tensor, plan->dtype));
        buffers = plan->is_buffered[i] ? i + 1 : buffers;
        plan->is_shared[i] = i > 0 && s.tensor && reducer->write && !plan->is_across &&
                             plan->r->layout->axes[plan->r->row_axes].strides[s.tensor] == 0;
        *hold_all_rows |= plan->is_buffered[i] && !plan->is_shared[i];
    }
    plan->output_buffer = plan->buffers_terms && buffers && plan->r->n < ELT_ALIGNED_ROW;
    return plan->output_buffer ? 2 : buffers ? buffers : *hold_all_rows;
}

/* The scratch memory has the buffers, four more into which complex inputs are unfolded, and then
 * the carried totals. */
void elt_plan_panels(elt_panelling *plan, const elt_reduction *r) {
    const elt_variant_def *def = &r->variant->def;
    plan->r = r;
    plan->reducer = elt_reducer_of(r->variant);
    plan->is_complex = elt_dtype_entry(def->dtype)->kind == ELT_KIND_COMPLEX;
    plan->dtype = plan->is_complex ? def->dtype : elt_lane_dtype(def->dtype);
    plan->bytes = elt_dtype_entry(plan->dtype)->bytes;
    const bool turns = def->flags & ELT_VARIANT_TURNS_ROWS && r->n <= ELT_LONGEST_TURNED &&
                       r->layout->axes[r->row_axes].size >= FEW_COLUMNS;
    plan->is_across = r->n > 0 && !plan->is_complex && (turns || lies_across(r));
    plan->is_bf16 = suits_bf16(plan);
    plan->streams = !plan->is_bf16 && suits_streaming(plan);
    bool holds_all_rows;
    const size_t buffers = assign_buffers(plan, &holds_all_rows);
    shape_panels(plan, buffers, holds_all_rows);
    const size_t lines = holds_all_rows ? plan->rows : 1;
    plan->buffer_bytes = buffers ? elt_whole_lines(lines * plan->length * plan->bytes) : 0;
    plan->carried_bytes = plan->is_across || plan->length < r->n
                              ? rounded_up(plan->rows, ELT_TOTALS_ROWS) * ELT_CARRIED_BYTES
                              : 0;
    plan->scratch_bytes =
        (plan->is_complex ? 6 : buffers) * plan->buffer_bytes + plan->carried_bytes;
}
