#include "runtime/arrays/walk.h"

#include <string.h>

#include "runtime/arrays/cast.h"

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

/* ---- Planning ---- */

static bool is_aligned(const elt_layout *layout, int k) {
    const uintptr_t address = (uintptr_t)layout->data[k];
    return (address & (uintptr_t)(layout->bytes[k] - 1)) == 0 ||
           address % elt_dtype_entry(layout->dtypes[k])->alignment == 0;
}

/* Bytes for each element of a tile: of all buffers together, and of the spare one among them. */
typedef struct {
    int64_t all, spare;
} needs;

/* Where a piece of a row has one value of each input, so has it of each output. */
static needs choose_accesses(elt_walk *w) {
    const elt_tiling *t = &w->tiling;
    const elt_layout *layout = t->layout;
    bool repeats = false, varies = t->axes > 1;
    needs n = {0, 0};
    for (int k = layout->tensors - 1; k >= 0; k--) { /* the inputs first */
        elt_walk_operand *o = &w->operands[k];
        const int64_t stride = t->axes > 1 ? elt_stride_in_box(t, k) : layout->axes[0].strides[k];
        const bool casts = o->dtype != layout->dtypes[k];
        if (o->access == ELT_UNREAD)
            continue;
        if (k >= layout->outputs ? stride == 0 : repeats && !varies) {
            o->access = ELT_REPEATED;
            n.all += w->scalar_bytes ? 0 : o->bytes;
            repeats = true;
            continue;
        }
        varies = true;
        o->is_contiguous = stride == 1 && is_aligned(layout, k);
        if (o->access == ELT_IN_PLACE && o->is_contiguous && !casts)
            continue;
        o->access = o->access == ELT_SHARED ? ELT_SHARED : ELT_PACKED;
        o->is_boxed = t->axes > 1 && stride == ELT_NO_STRIDE;
        n.all += o->access == ELT_PACKED ? o->bytes : 0;
        if (casts && !o->is_contiguous && layout->bytes[k] > n.spare)
            n.spare = layout->bytes[k];
    }
    w->is_uniform = repeats && !varies;
    return (needs){w->is_uniform ? 0 : n.all + n.spare, n.spare};
}

static int64_t area_within(const elt_walk_limits *limits, int64_t bytes) {
    return least(limits->longest, elt_whole_vectors(limits->room / (limits->step_bytes + bytes)));
}

/* Any operand of a box may have to be packed. */
static void try_boxes(elt_walk *w, elt_layout *layout, const elt_walk_limits *limits) {
    int64_t bytes = 0;
    for (int k = 0; k < layout->tensors; k++)
        bytes +=
            w->operands[k].bytes + (w->operands[k].dtype != layout->dtypes[k]) * layout->bytes[k];
    elt_cut_boxes(&w->tiling, layout, area_within(limits, bytes),
                  limits->room / 2 / (layout->tensors * (int64_t)sizeof(elt_pairing)));
}

/* The elements in an operand's buffer. */
static int64_t length_of(const elt_walk *w, const elt_walk_operand *o) {
    if (o->access == ELT_REPEATED && (w->is_uniform || w->scalar_bytes))
        return w->is_uniform ? 1 : least(w->tiling.area, w->scalar_bytes / o->bytes);
    return o->access == ELT_SHARED ? 0 : w->tiling.area;
}

static int32_t reserve(elt_walk *w, int64_t bytes) {
    const size_t offset = w->scratch_bytes;
    w->scratch_bytes += elt_whole_lines((size_t)bytes);
    return (int32_t)offset;
}

void elt_plan_walk(elt_walk *w, elt_layout *layout, const elt_walk_limits *limits) {
    elt_tiling *t = &w->tiling;
    w->scalar_bytes = limits->scalar_bytes;
    elt_cut_rows(t, layout);
    if (layout->rank > 1)
        try_boxes(w, layout, limits);
    const needs n = choose_accesses(w);
    if (t->axes == 1)
        t->area = least(t->area, n.all ? area_within(limits, n.all) : limits->longest_direct);
    if (t->area >= ELT_WHOLE_VECTORS && w->operands[ELT_FIRST_OUTPUT].access == ELT_IN_PLACE)
        t->aligns_from = 4 * (n.all ? t->area : limits->longest);

    w->scratch_bytes = elt_whole_lines((size_t)(t->area * n.spare));
    for (elt_walk_operand *o = w->operands; o < w->operands + layout->tensors; o++) {
        if (o->access >= ELT_REPEATED)
            o->buffer = reserve(w, length_of(w, o) * o->bytes);
        if (o->is_boxed)
            o->list = reserve(w, t->listed * (int64_t)sizeof(elt_pairing));
    }
}

/* ---- Walking ---- */

static elt_pairing *list_of(const elt_walker *walker, int k) {
    const elt_walk *w = walker->walk;
    return w->tiling.listed ? (elt_pairing *)(walker->scratch + w->operands[k].list) : NULL;
}

void elt_start_walker(elt_walker *walker, const elt_walk *w, size_t first, size_t count,
                      char *scratch, char **arrays) {
    walker->walk = w;
    walker->scratch = scratch;
    walker->arrays = arrays;
    for (int k = 0; k < w->tiling.layout->tensors; k++) {
        walker->loaded[k] = NULL;
        if (w->operands[k].is_boxed && w->tiling.listed)
            elt_list_pairings(&w->tiling, k, list_of(walker, k));
    }
    elt_seek_tile(&walker->tile, &w->tiling, first, count);
}

/* Neither end need be aligned. */
static void repeat(int64_t count, elt_dtype from, const void *one, elt_dtype to, void *out,
                   int64_t stride) {
    elt_c128 given, cast;
    if (from != to)
        elt_cast(1, from, memcpy(&given, one, elt_dtype_entry(from)->bytes), to, &cast);
    elt_copy_strided((size_t)count, elt_dtype_entry(to)->bytes, from == to ? one : &cast, 0, out,
                     stride);
}

/* From an input to its array, or from its array to an output. What is both strided and cast waits
 * in the spare buffer. */
static __attribute__((noinline)) void transfer(const elt_walker *walker, int k, char *array) {
    const elt_tile *tile = &walker->tile;
    const elt_layout *layout = tile->tiling->layout;
    const elt_walk_operand *o = &walker->walk->operands[k];
    const elt_dtype stored = layout->dtypes[k];
    const size_t n = (size_t)tile->count, bytes = (size_t)layout->bytes[k];
    const int64_t stride = layout->axes[0].strides[k];
    const bool is_input = k >= layout->outputs;
    char *own = tile->origins[k];
    if (o->access == ELT_REPEATED) {
        is_input ? repeat(length_of(walker->walk, o), stored, own, o->dtype, array, 1)
                 : repeat(tile->count, o->dtype, array, stored, own, stride);
        return;
    }
    char *packed = stored == o->dtype ? array : o->is_contiguous ? own : walker->scratch;
    if (!is_input && packed != array)
        elt_cast(n, o->dtype, array, stored, packed);
    if (o->is_boxed)
        elt_copy_box(tile, k, tile->tiling->axes, own, packed, list_of(walker, k));
    else if (packed != own)
        is_input ? elt_copy_strided(n, bytes, own, stride, packed, 1)
                 : elt_copy_strided(n, bytes, packed, 1, own, stride);
    if (is_input && packed != array)
        elt_cast(n, stored, packed, o->dtype, array);
}

size_t elt_load_tile(elt_walker *walker) {
    elt_tile *tile = &walker->tile;
    if (!elt_next_tile(tile))
        return 0;
    const elt_walk *w = walker->walk;
    const int tensors = w->tiling.layout->tensors, outputs = w->tiling.layout->outputs;
    char **arrays = walker->arrays;
    for (int k = 0; k < tensors; k++) {
        const elt_walk_operand *o = &w->operands[k];
        if (o->access < ELT_REPEATED) {
            arrays[k] = tile->origins[k];
            continue;
        }
        arrays[k] = o->access == ELT_SHARED ? arrays[0] : walker->scratch + o->buffer;
        /* A broadcast input is often in its buffer already. */
        const bool is_loaded =
            walker->loaded[k] == tile->origins[k] &&
            (o->access == ELT_REPEATED || (o->access == ELT_PACKED && !tile->is_reshaped));
        walker->loaded[k] = tile->origins[k];
        if (k >= outputs && !is_loaded)
            transfer(walker, k, arrays[k]);
    }
    return w->is_uniform ? 1 : (size_t)tile->count;
}

void elt_store_tile(const elt_walker *walker) {
    const elt_walk *w = walker->walk;
    for (int k = 0; k < w->tiling.layout->outputs; k++)
        if (w->operands[k].access != ELT_IN_PLACE)
            transfer(walker, k, walker->arrays[w->operands[k].access == ELT_SHARED ? 1 : k]);
}
