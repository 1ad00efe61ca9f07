/* One step of every loop that totals: a group of elements is loaded, made terms, and added. */
#pragma once

#include "reduce/lines.h"
#include "reduce/totals.h"

/* A group has 1 to GROUP vectors. If it is ragged, only so many `lanes` count in the last vector
 * along a row, and in every vector across rows. */
typedef struct {
    char *x, *y, *out; /* its first vector in each operand */
    int vectors;
    bool is_ragged;
    ptrdiff_t lanes;
} group;

/* Of an element of the inputs, and of the output or the kept terms. */
LANE_FN ptrdiff_t in_bytes(const totalling *how) { return (ptrdiff_t)element_bytes(how->is_bf16); }
LANE_FN ptrdiff_t out_bytes(const totalling *how) {
    return (ptrdiff_t)element_bytes(how->is_bf16 && !how->keeps_terms);
}

LANE_FN group moved(const totalling *how, const elt_panel *p, group g, size_t lines,
                    size_t places) {
    const ptrdiff_t down = (ptrdiff_t)lines, along = (ptrdiff_t)places;
    g.x = hidden(beyond(g.x, down * p->in[0].step + along * in_bytes(how)));
    g.y = beyond(g.y, down * p->in[1].step + along * in_bytes(how));
    g.out = beyond(g.out, down * p->out.step + along * out_bytes(how));
    return g;
}

LANE_FN group group_at(const totalling *how, const elt_panel *p, size_t line, size_t place) {
    const group first = {p->in[0].data, p->in[1].data, p->out.data, GROUP, false, LANES};
    return moved(how, p, first, line, place);
}

/* From a group's first vector to another. */
LANE_FN ptrdiff_t in_offset(const totalling *how, elt_lines lines, ptrdiff_t i) {
    return i * STRANDS * (how->is_across ? lines.step : in_bytes(how));
}

LANE_FN ptrdiff_t out_offset(const totalling *how, const elt_panel *p, ptrdiff_t i) {
    return i * STRANDS * (how->is_across ? p->out.step : out_bytes(how));
}

LANE_FN extent extent_of(const totalling *how, group g, int i) {
    return (extent){how->is_bf16, g.is_ragged && (how->is_across || i == g.vectors - 1), g.lanes};
}

LANE_FN bool adds_elements(const totalling *how) {
    return how->kind == SUM || how->kind == PRODUCTS;
}
LANE_FN bool has_long_terms(const totalling *how) { return how->kind == ROUGH_SUM; }

/* GCC would drop a call of such a function, as it seems to do nothing. */
#define PREFETCHING_FN static inline __attribute__((always_inline))
enum { SECOND_LEVEL = 2 }; /* of the caches, to __builtin_prefetch */

PREFETCHING_FN void prefetch_across(const totalling *how, const elt_panel *p, group g, int i) {
    __builtin_prefetch(beyond(hidden(beyond(g.x, p->ahead)), in_offset(how, p->in[0], i)));
    if (how->keeps_terms)
        __builtin_prefetch(beyond(g.out, 2 * p->out.step + out_offset(how, p, i)), 1);
}

/* Long terms leave time to fetch the output, and the rows of the next batch. Two arrays share the
 * distance that one would have. */
PREFETCHING_FN void prefetch_along(const totalling *how, const elt_panel *p, group g, int i) {
    const ptrdiff_t offset = in_offset(how, p->in[0], i);
    if (how->keeps_terms)
        __builtin_prefetch(beyond(g.out, ELT_NEAR_BYTES / 2 + out_offset(how, p, i)), 1);
    if (how->is_bf16 && i % 2) /* in the cache line of the one before */
        return;
    if (has_long_terms(how)) {
        __builtin_prefetch(beyond(hidden(beyond(g.x, p->ahead)), offset), 0, SECOND_LEVEL);
        if (!how->keeps_terms)
            __builtin_prefetch(beyond(g.out, ELT_NEAR_BYTES / 2 + offset), 1, SECOND_LEVEL);
    } else if (how->kind == PRODUCTS) {
        __builtin_prefetch(beyond(g.x, ELT_NEAR_BYTES / 2 + offset));
        __builtin_prefetch(beyond(g.y, ELT_NEAR_BYTES / 2 + offset));
    } else {
        __builtin_prefetch(beyond(g.x, ELT_NEAR_BYTES + offset));
    }
}

PREFETCHING_FN void prefetch(const totalling *how, const elt_panel *p, group g, int i) {
    how->is_across ? prefetch_across(how, p, g, i) : prefetch_along(how, p, g, i);
}

/* ---- Elements that are added as they are ---- */

LANE_FN vaddend addend_at(const char *at, extent e) {
    if (!e.is_ragged && !e.is_bf16)
        return load_addend((const real *)at);
    const vreal x = load_lanes(at, e);
    const bool has_filler = e.is_ragged && (e.is_bf16 || !LANES_EXTENDED);
    return addend_of(has_filler ? v_keep(first_lanes(e.lanes), x) : x);
}

LANE_FN vsum with_addends(const totalling *how, vsum s, const elt_panel *p, group g) {
    vaddend x[GROUP], y[GROUP];
    UNROLLED for (int i = 0; i < GROUP; i++) {
        if (i >= g.vectors)
            continue;
        x[i] = addend_at(g.x + in_offset(how, p->in[0], i), extent_of(how, g, i));
        if (how->kind == PRODUCTS)
            y[i] = addend_at(g.y + in_offset(how, p->in[1], i), extent_of(how, g, i));
        prefetch(how, p, g, i);
    }
    return how->kind == SUM ? sum_add(s, x, g.vectors) : sum_add_products(s, x, y, g.vectors);
}

/* ---- Terms ---- */

/* Long terms keep the pipelines full only beside others, as many as fit the registers. */
LANE_FN int groups_together(const totalling *how, int vectors) {
    const int terms = REGISTERS == 1 && !how->is_across && vectors > 1 ? 2 * GROUP : GROUP;
    return has_long_terms(how) ? terms / vectors : 1;
}

LANE_FN void make_terms(const totalling *how, const elt_panel *p, int groups, const group g[],
                        const vfacts f[], vreal x[][GROUP]) {
    if (adds_elements(how))
        return;
    IN_EACH_TERM {
        x[k][i] = v_splat((real)0);
        if (i >= g[k].vectors)
            continue;
        x[k][i] = load_lanes(g[k].x + in_offset(how, p->in[0], i), extent_of(how, g[k], i));
        prefetch(how, p, g[k], i);
    }
    how->terms(groups, x, f);
}

/* `x` has the group's terms, if the kind has any. Across, the lanes that do not count are rows that
 * do not exist, and may hold anything. */
LANE_FN vtotal with_group(const totalling *how, vtotal t, const elt_panel *p, group g, vreal *x) {
    if (adds_elements(how)) {
        t.first = with_addends(how, t.first, p, g);
        return t;
    }
    UNROLLED for (int i = 0; i < GROUP; i++) {
        const bool is_ragged = extent_of(how, g, i).is_ragged;
        if (how->keeps_terms && i < g.vectors)
            store_lanes(g.out + out_offset(how, p, i), (extent){false, is_ragged, g.lanes}, x[i]);
        if (is_ragged && !how->is_across)
            x[i] = v_select(first_lanes(g.lanes), x[i], how->kind == LARGEST ? -REAL_INFINITY : 0);
    }
    return with_terms(how->kind, t, x, g.vectors);
}
