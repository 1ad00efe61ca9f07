#include "runtime/arrays/tiles.h"

#include <stdlib.h>

enum {
    LONG_ROW = 256,  /* long enough to pay for a step, whose widest loop takes it whole */
    OUTPUT_RUN = 16, /* along the output's grain: a cache line of floats */
    BOX_SIDE = 64    /* along a transposed tensor's grain: whole cache lines of any dtype */
};

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t pieces(int64_t size, int64_t piece) { return (size + piece - 1) / piece; }

/* ---- The shape of a tile ---- */

void elt_cut_rows(elt_tiling *t, const elt_layout *layout) {
    t->layout = layout;
    t->axes = 1;
    t->listed = 0;
    t->area = layout->axes[0].size;
    t->aligns_from = INT64_MAX;
    t->end = 1;
    for (int i = 0; i < layout->rank; i++)
        t->end *= (size_t)layout->axes[i].size;
}

/* A later axis on which the tensor's elements are nearer than on `first`, or else `first`. */
static int nearest_axis(const elt_layout *layout, int tensor, int first) {
    int nearest = first;
    for (int i = first + 1; i < layout->rank; i++) {
        const int64_t stride = llabs(layout->axes[i].strides[tensor]);
        if (stride != 0 && stride < llabs(layout->axes[nearest].strides[tensor]))
            nearest = i;
    }
    return nearest;
}

/* Whether the tensor's lines are still in the cache when the walk comes back to them, a step
 * further on `axis`. Lines that lie a power of two apart can use only a part of the cache. */
static bool stays_cached(const elt_layout *layout, int tensor, int axis) {
    enum { CACHE_BYTES = 512 << 10, CROWDING_STEP = 512 };
    const int64_t step = llabs(layout->axes[0].strides[tensor]) * layout->bytes[tensor];
    const int64_t power = step & -step;
    int64_t elements = 1;
    for (int i = 0; i < axis; i++)
        elements *= layout->axes[i].size;
    return power < CROWDING_STEP &&
           elements <= CACHE_BYTES / (power > ELT_LINE_BYTES ? power : least(step, ELT_LINE_BYTES));
}

/* The axis that a box should take in for the sake of a transposed tensor, or 0. Such a box has all
 * tensors copied, so where most run with the output it must spare the cache too. */
static int crossing_axis(const elt_layout *layout, int *transposed) {
    int crossing = 0, crossed = 0;
    bool is_cached = true;
    for (int k = layout->tensors - 1; k > ELT_FIRST_OUTPUT; k--) {
        const int axis = nearest_axis(layout, k, 0);
        if (axis > 0) {
            crossing = axis;
            *transposed = k;
            crossed++;
            is_cached &= stays_cached(layout, k, axis);
        }
    }
    return is_cached && 2 * crossed < layout->tensors ? 0 : crossing;
}

/* Rows of middling length go one by one only where that spares a copy for each box. */
static bool has_long_rows(const elt_layout *layout, int64_t most_area) {
    const elt_axis *axes = layout->axes;
    bool spares_copy = false;
    for (int k = 0; k < layout->tensors; k++)
        spares_copy |= axes[0].strides[k] == 1 && axes[1].strides[k] != axes[0].size &&
                       axes[1].strides[k] != 0;
    return axes[0].size >= (spares_copy ? LONG_ROW : 4 * LONG_ROW) || 2 * axes[0].size > most_area;
}

/* Lists as many whole axes as fit. The first run with the output's grain, and the others with that
 * of the given tensor. */
static void list_short_axes(elt_tiling *t, elt_layout *layout, int tensor, int64_t most) {
    for (int64_t axis = 1, width = layout->axes[0].size; axis + 1 < layout->rank; axis++) {
        if (width >= OUTPUT_RUN)
            elt_move_axis(layout, nearest_axis(layout, tensor, (int)axis), (int)axis);
        if ((width *= layout->axes[axis].size) > most)
            return;
        t->listed_axes = (int)axis + 1;
        t->listed = width;
    }
}

/* Where an axis must be cut, a large box ends just past a multiple of LONG_ROW: tails are slow. */
static void add_side(elt_tiling *t, int64_t most) {
    const int64_t size = t->layout->axes[t->axes].size;
    const int64_t whole = most * t->area / LONG_ROW * LONG_ROW;
    int64_t side = size;
    if (size > most) {
        side = whole > 2 * (int64_t)LONG_ROW ? pieces(whole, t->area) : most;
        t->end = t->end / (size_t)size * (size_t)(pieces(size, side) * side);
    }
    t->area *= t->sides[t->axes++] = side;
}

void elt_cut_boxes(elt_tiling *t, elt_layout *layout, int64_t most_area, int64_t most_listed) {
    const elt_axis *axes = layout->axes;
    int transposed = ELT_FIRST_OUTPUT;
    const int crossing = crossing_axis(layout, &transposed), partner = crossing ? crossing : 1;
    if (!crossing && has_long_rows(layout, most_area))
        return;
    if (axes[0].size * axes[partner].size >= (crossing ? LONG_ROW : BOX_SIDE))
        elt_move_axis(layout, partner, 1);
    else
        list_short_axes(t, layout, crossing ? transposed : ELT_FIRST_OUTPUT,
                        least(least(most_listed, LONG_ROW), most_area / 4));
    most_area /= t->listed ? 2 : 1;

    int64_t width = most_area;
    if (crossing && !t->listed)
        width /= least(least(axes[1].size, BOX_SIDE), most_area);
    if (width < axes[0].size && width > OUTPUT_RUN)
        width -= width % OUTPUT_RUN;
    t->area = 1;
    t->axes = 0;
    add_side(t, width);
    do
        add_side(t, most_area / t->area);
    while (t->axes < layout->rank && t->sides[t->axes - 1] == axes[t->axes - 1].size &&
           2 * t->area <= most_area);
}

int64_t elt_stride_in_box(const elt_tiling *t, int tensor) {
    const elt_axis *axes = t->layout->axes;
    const int64_t stride = axes[0].strides[tensor];
    for (int i = 1; i < t->axes; i++)
        if (axes[i].strides[tensor] != axes[i - 1].strides[tensor] * axes[i - 1].size ||
            (stride != 0 && t->sides[i - 1] < axes[i - 1].size))
            return ELT_NO_STRIDE;
    return stride;
}

/* ---- From tile to tile ---- */

static inline void move(elt_tile *tile, int axis, int64_t steps) {
    const elt_layout *layout = tile->tiling->layout;
    const int64_t *strides = layout->axes[axis].strides;
    tile->place[axis] += steps;
    for (int k = 0; k < layout->tensors && steps != 0; k++)
        tile->origins[k] += steps * strides[k] * layout->bytes[k];
}

void elt_seek_tile(elt_tile *tile, const elt_tiling *t, size_t first, size_t count) {
    const elt_layout *layout = t->layout;
    int64_t index = t->axes > 1 ? pieces((int64_t)first, t->area) : (int64_t)first;
    tile->tiling = t;
    tile->left = (int64_t)(first + count) - index * (t->axes > 1 ? t->area : 1);
    for (int k = 0; k < layout->tensors; k++)
        tile->origins[k] = layout->data[k];
    for (int i = 0; i < layout->rank; i++) {
        tile->place[i] = tile->sides[i] = 0;
        if (index > 0) {
            const int64_t side = t->axes > 1 && i < t->axes ? t->sides[i] : 1;
            const int64_t places = pieces(layout->axes[i].size, side);
            move(tile, i, index % places * side);
            index /= places;
        }
    }
}

static int64_t piece_of_row(const elt_tile *tile) {
    const elt_tiling *t = tile->tiling;
    const int64_t rest = least(t->layout->axes[0].size - tile->place[0], tile->left);
    if (rest < t->aligns_from)
        return least(rest, t->area);
    const int64_t gap = (int64_t)(-(uintptr_t)tile->origins[ELT_FIRST_OUTPUT] % ELT_LINE_BYTES);
    const int64_t bytes = t->layout->bytes[ELT_FIRST_OUTPUT];
    return least(gap >= bytes ? gap / bytes : rest, t->area);
}

bool elt_next_tile(elt_tile *tile) {
    const elt_tiling *t = tile->tiling;
    const elt_axis *axes = t->layout->axes;
    if (tile->left <= 0)
        return false;
    for (int i = 0, wraps = tile->sides[0] > 0; wraps; i++) {
        const int64_t steps = i < t->axes ? tile->sides[i] : 1;
        wraps = tile->place[i] + steps == axes[i].size;
        move(tile, i, wraps ? -tile->place[i] : steps);
    }
    if (t->axes == 1) {
        const int64_t length = piece_of_row(tile);
        tile->is_reshaped = length != tile->sides[0];
        tile->left -= tile->count = tile->sides[0] = length;
        return true;
    }
    tile->count = 1;
    tile->is_reshaped = false;
    for (int i = 0; i < t->axes; i++) {
        const int64_t side = least(t->sides[i], axes[i].size - tile->place[i]);
        tile->is_reshaped |= side != tile->sides[i];
        tile->count *= tile->sides[i] = side;
    }
    tile->left -= t->area;
    return true;
}

/* ---- Copying ---- */

/* In the order of the tensor's own strides, so that a copy finishes one cache line before the next.
 */
void elt_list_pairings(const elt_tiling *t, int tensor, elt_pairing *list) {
    const elt_axis *axes = t->layout->axes;
    list[0] = (elt_pairing){0, 0};
    for (int64_t listed = 1, taken = 0; listed < t->listed;) {
        int next = 0;
        elt_pairing step = {0, 0};
        for (int64_t a = 0, place = 1; a < t->listed_axes; place *= axes[a++].size)
            if (!(taken >> a & 1) &&
                (!step.place || llabs(axes[a].strides[tensor]) < llabs(step.offset))) {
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

static elt_grid turned(elt_grid g) { return (elt_grid){g.data, g.down, g.along, NULL}; }

char *elt_copy_box(const elt_tile *tile, int tensor, int axes, char *own, char *buffer,
                   const elt_pairing *list) {
    enum { SHORT_LINE = 8 }; /* too short to pay for a loop */
    const elt_layout *layout = tile->tiling->layout;
    const int64_t bytes = layout->bytes[tensor], height = tile->sides[axes - 1];
    const int64_t down = layout->axes[axes - 1].strides[tensor];
    if (axes - 1 > (list ? tile->tiling->listed_axes : 1)) {
        for (int64_t i = 0; i < height; i++)
            buffer = elt_copy_box(tile, tensor, axes - 1, own + i * down * bytes, buffer, list);
        return buffer;
    }
    const int64_t width = list ? tile->tiling->listed : tile->sides[0];
    const elt_grid strided = {own, layout->axes[0].strides[tensor], down, list};
    const elt_grid packed = {buffer, 1, width, NULL};
    const bool is_input = tensor >= layout->outputs;
    elt_grid from = is_input ? strided : packed, to = is_input ? packed : strided;
    const bool is_transposed = from.down != 0 && llabs(from.down) < llabs(from.along);
    const bool turns =
        !list && (width < SHORT_LINE ? height > width : is_transposed && height >= 2 * SHORT_LINE);
    from = turns ? turned(from) : from;
    to = turns ? turned(to) : to;
    elt_copy_grid(turns ? height : width, turns ? width : height, (size_t)bytes, &from, &to);
    return buffer + width * height * bytes;
}
