/* One step of every loop that totals: a group of elements is loaded, made terms, and added. */
#pragma once

#include "reduce/totals.h"

LANE_FN vmask first_lanes(ptrdiff_t count) { return b_gt((ubits)count, lane_numbers()); }

/* These touch the first `count` lanes, which may be all. */
#if LANES_EXTENDED
LANE_FN vreal load_some(const char *from, ptrdiff_t count) {
    return __builtin_constant_p(count) && count == LANES
               ? v_real(b_load(from))
               : (vreal)REAL_OP(maskz_loadu)(first_lanes(count), from);
}

LANE_FN void store_some(char *to, ptrdiff_t count, vreal x) {
    __builtin_constant_p(count) && count == LANES ? b_store(to, v_bits(x))
                                                  : REAL_OP(mask_storeu)(to, first_lanes(count), x);
}
#else
LANE_FN vreal load_some(const char *from, ptrdiff_t count) {
    return v_real(count >= LANES ? b_load(from) : b_load_first(from, count * sizeof(real)));
}

LANE_FN void store_some(char *to, ptrdiff_t count, vreal x) {
    count >= LANES ? b_store(to, v_bits(x)) : b_store_first(to, count * sizeof(real), v_bits(x));
}
#endif

LANE_FN char *line_of(elt_lines lines, size_t line, size_t place) {
    return lines.data + (ptrdiff_t)line * lines.step + place * sizeof(real);
}

/* A group's first vector is at `place` in `line`, and it has 1 to GROUP of them. If it is ragged,
 * only so many `lanes` count in the last vector along a row, and in every vector across rows. */
typedef struct {
    size_t line, place;
    int vectors;
    bool is_ragged;
    ptrdiff_t lanes;
} group;

/* The group's start is hidden, or GCC would work out each address from its line and place. */
LANE_FN char *vector_of(const elt_panel *p, elt_lines lines, group g, ptrdiff_t i) {
    char *start = line_of(lines, g.line, g.place);
    __asm__("" : "+r"(start));
    return start + i * STRANDS * (p->is_across ? lines.step : (ptrdiff_t)sizeof(real));
}

LANE_FN bool is_ragged(const elt_panel *p, group g, int i) {
    return g.is_ragged && (p->is_across || i == g.vectors - 1);
}

LANE_FN ptrdiff_t lanes_of(const elt_panel *p, group g, int i) {
    return is_ragged(p, g, i) ? g.lanes : LANES;
}

/* It may lie outside any array. */
LANE_FN const void *beyond(const char *at, ptrdiff_t bytes) {
    return (const void *)((uintptr_t)at + (uintptr_t)bytes); /* NOLINT(performance-no-int-to-ptr) */
}

/* GCC would drop a call of this, as it seems to do nothing. */
static inline __attribute__((always_inline)) void prefetch(totalling how, const elt_panel *p,
                                                           group g, int i) {
    const char *x = vector_of(p, p->in[0], g, i);
    if (p->is_across) {
        __builtin_prefetch(beyond(x, p->ahead), 0, 2);
        return;
    }
    if (how.prefetches || !how.precedes_writing)
        __builtin_prefetch(beyond(x, how.prefetches ? p->ahead : NEAR_BYTES));
    if (how.kind == PRODUCTS)
        __builtin_prefetch(beyond(vector_of(p, p->in[1], g, i), NEAR_BYTES));
    if (how.precedes_writing)
        __builtin_prefetch(vector_of(p, p->out, g, i), 1);
    if (how.keeps_terms)
        __builtin_prefetch(beyond(vector_of(p, p->out, g, i), (ptrdiff_t)p->rows * p->out.step), 1,
                           2);
}

/* `y` is the second input's. */
LANE_FN void load_group(totalling how, const elt_panel *p, group g, vreal *x, vreal *y) {
    UNROLLED for (int i = 0; i < GROUP; i++) {
        x[i] = y[i] = v_splat((real)0);
        if (i >= g.vectors)
            continue;
        x[i] = load_some(vector_of(p, p->in[0], g, i), lanes_of(p, g, i));
        if (how.kind == PRODUCTS)
            y[i] = load_some(vector_of(p, p->in[1], g, i), lanes_of(p, g, i));
        prefetch(how, p, g, i);
    }
}

LANE_FN vtotal with_kept(totalling how, vtotal t, const elt_panel *p, group g, vreal *x,
                         const vreal *y) {
    const vreal nothing = v_splat(how.kind == LARGEST ? -REAL_INFINITY : 0);
    UNROLLED for (int i = 0; i < GROUP; i++) {
        if (how.keeps_terms && i < g.vectors)
            store_some(vector_of(p, p->out, g, i), lanes_of(p, g, i), x[i]);
        x[i] = i < g.vectors ? x[i] : nothing;
        x[i] = is_ragged(p, g, i) ? v_select(first_lanes(g.lanes), x[i], nothing) : x[i];
    }
    return with_terms(how.kind, t, x, y);
}

LANE_FN vtotal with_group(totalling how, vtotal t, const elt_panel *p, vfacts f, group g) {
    vreal x[1][GROUP], y[GROUP];
    load_group(how, p, g, x[0], y);
    how.terms(1, x, &f);
    return with_kept(how, t, p, g, x[0], y);
}

/* A long term keeps the pipelines full only beside those of another group. The two totals may be
 * one. */
LANE_FN void add_two_groups(totalling how, const elt_panel *p, const vfacts f[2], vtotal *t,
                            group g, vtotal *other_t, group other_g) {
    vreal x[2][GROUP], y[2][GROUP];
    load_group(how, p, g, x[0], y[0]);
    load_group(how, p, other_g, x[1], y[1]);
    how.terms(2, x, f);
    put_total(how.kind, t, with_kept(how, *t, p, g, x[0], y[0]));
    put_total(how.kind, other_t, with_kept(how, *other_t, p, other_g, x[1], y[1]));
}

/* The same where the number of vectors is no constant. */
LANE_FN vtotal with_ragged_group(totalling how, vtotal t, const elt_panel *p, vfacts f, group g) {
    UNROLLED for (int vectors = 1; vectors < GROUP; vectors++) {
        if (g.vectors == vectors)
            return with_group(how, t, p, f, (group){g.line, g.place, vectors, true, g.lanes});
    }
    return with_group(how, t, p, f, (group){g.line, g.place, GROUP, true, g.lanes});
}

LANE_FN size_t at_most(size_t limit, size_t n) { return n < limit ? n : limit; }
