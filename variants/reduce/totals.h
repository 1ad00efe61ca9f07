/* The loops that total rows, and the one order in which they do it.
 *
 * Element i of a row goes to strand i mod STRANDS, whatever the width of the registers. A strand
 * takes GROUP of its terms at a time, with nothing in the place of those past the end. At last the
 * upper half of the strands joins the lower, until one is left.
 *
 * Along a row the lanes are strands. Across rows they are rows, and the strands wait in memory. */
#pragma once

#include "reduce/sums.h"

enum {
    STRANDS = 64 / sizeof(real),
    REGISTERS = STRANDS / LANES, /* that hold a row's strands */
    STRIDE = GROUP * STRANDS,    /* the elements in one group of each strand */
    FIRST_SUM = 0,               /* among the words of elt_totals */
    SECOND_SUM = 2
};
_Static_assert(ELT_PANEL_MULTIPLE % STRIDE == 0, "no group may straddle two panels");

#define REALS BY_WIDTH(f32, f64)

/* ---- Facts ---- */

typedef struct {
    vreal at[ELT_FACTS];
} vfacts;

/* Of one row in all lanes, or of a row in each. */
LANE_FN vfacts load_facts(const elt_facts *facts, size_t row, bool is_across) {
    vfacts f;
    UNROLLED for (int i = 0; i < ELT_FACTS; i++) f.at[i] =
        is_across ? v_load(&facts->at[i].REALS[row]) : v_splat(facts->at[i].REALS[row]);
    return f;
}

/* ---- Totals ---- */

typedef enum {
    LARGEST,
    SUM,
    ROUGH_SUM, /* adds each group in the lanes' own precision, which will do for positive terms */
    PRODUCTS,  /* of the terms and the second input */
    SQUARES,
    MOMENTS /* the squares, and then the sum */
} total_kind;

typedef struct {
    total_kind kind;
    vreal (*term)(vreal x, vfacts f);
    bool keeps_terms, prefetches;
} totalling;

typedef struct {
    vsum first, second;
    vreal largest;
} vtotal;
_Static_assert(STRANDS * sizeof(vtotal) / LANES == ELT_CARRIED_BYTES, "a row carries its strands");

LANE_FN vtotal no_total(void) { return (vtotal){.largest = v_splat(-REAL_INFINITY)}; }

/* NaN if either is. */
LANE_FN vreal larger(vreal a, vreal b) { return v_select(v_is_nan(a), a, v_max(a, b)); }

/* Copies only the fields that count. */
LANE_FN void put_total(total_kind kind, vtotal *to, vtotal t) {
    if (kind == LARGEST)
        to->largest = t.largest;
    else
        to->first = t.first;
    if (kind == MOMENTS)
        to->second = t.second;
}

LANE_FN vtotal joined(vtotal a, vtotal b) {
    return (vtotal){sum_join(a.first, b.first), sum_join(a.second, b.second),
                    larger(b.largest, a.largest)};
}

LANE_FN vtotal load_totals(const elt_totals *totals, size_t row) {
    return (vtotal){sum_load(totals, FIRST_SUM, row), sum_load(totals, SECOND_SUM, row),
                    v_load(WORD_OF(totals, REALS, 0, row))};
}

LANE_FN void store_totals(total_kind kind, elt_totals *totals, size_t row, vtotal t) {
    if (kind == LARGEST)
        v_store(WORD_OF(totals, REALS, 0, row), t.largest);
    else
        sum_store(totals, FIRST_SUM, row, t.first);
    if (kind == MOMENTS)
        sum_store(totals, SECOND_SUM, row, t.second);
}

LANE_FN void fold_lanes(total_kind kind, elt_totals *totals, size_t row, vtotal t) {
    UNROLLED for (int distance = LANES / 2; distance > 0; distance /= 2) t.largest =
        larger(v_exchanged(t.largest, distance), t.largest);
    if (kind == LARGEST)
        *WORD_OF(totals, REALS, 0, row) = t.largest[0];
    else
        sum_fold(totals, FIRST_SUM, row, t.first);
    if (kind == MOMENTS)
        sum_fold(totals, SECOND_SUM, row, t.second);
}

/* ---- One group ---- */

LANE_FN vmask first_lanes(ptrdiff_t count) { return b_gt((ubits)count, lane_numbers()); }

/* These touch `count` elements, or a whole vector if that is less. */
LANE_FN vreal load_some(const char *from, ptrdiff_t count) {
    return v_real(count >= LANES ? b_load(from) : b_load_first(from, count * sizeof(real)));
}

LANE_FN void store_some(char *to, ptrdiff_t count, vreal x) {
    count >= LANES ? b_store(to, v_bits(x)) : b_store_first(to, count * sizeof(real), v_bits(x));
}

LANE_FN char *line_of(elt_lines lines, size_t line, size_t place) {
    return lines.data + (ptrdiff_t)line * lines.step + place * sizeof(real);
}

/* The group's first vector is at `place` in `line`. It has `count` elements, if it is to exist at
 * all. Across rows so have the others that start within the panel. */
LANE_FN vtotal with_group(totalling how, vtotal t, const elt_panel *p, vfacts f, size_t line,
                          size_t place, ptrdiff_t count, bool is_whole) {
    const vreal nothing = v_splat(how.kind == LARGEST ? -REAL_INFINITY : 0);
    vreal x[GROUP], y[GROUP];
    UNROLLED for (int i = 0; i < GROUP; i++) {
        const ptrdiff_t lanes = is_whole ? LANES : count;
        x[i] = y[i] = nothing;
        if (is_whole || (p->is_across ? line < p->n : count > 0)) {
            if (how.prefetches || p->is_across)
                __builtin_prefetch(line_of(p->in[0], line, place) + p->ahead, 0, 2);
            x[i] = how.term(load_some(line_of(p->in[0], line, place), lanes), f);
            if (how.kind == PRODUCTS)
                y[i] = load_some(line_of(p->in[1], line, place), lanes);
            if (how.keeps_terms)
                store_some(line_of(p->out, line, place), lanes, x[i]);
            if (lanes < LANES)
                x[i] = v_select(first_lanes(lanes), x[i], nothing);
        }
        line += p->is_across ? STRANDS : 0;
        place += p->is_across ? 0 : STRANDS;
        count -= p->is_across ? 0 : STRANDS;
    }
    return (vtotal){
        how.kind == SUM         ? sum_add(t.first, x)
        : how.kind == ROUGH_SUM ? sum_add_roughly(t.first, x)
                                : sum_add_products(t.first, x, how.kind == PRODUCTS ? y : x),
        sum_add(t.second, x), larger(larger(larger(x[0], x[1]), larger(x[2], x[3])), t.largest)};
}

/* ---- Panels ---- */

LANE_FN void total_row(totalling how, const elt_panel *p, size_t row) {
    const vfacts f = load_facts(p->facts, row, false);
    vtotal t[REGISTERS], *carried = p->carried;
    UNROLLED for (int r = 0; r < REGISTERS; r++) t[r] =
        p->begins ? no_total() : carried[row * REGISTERS + r];
    size_t at = 0;
    for (; at + STRIDE <= p->n; at += STRIDE) {
        UNROLLED for (size_t r = 0; r < REGISTERS; r++) t[r] =
            with_group(how, t[r], p, f, row, at + r * LANES, LANES, true);
    }
    UNROLLED for (int r = 0; r < REGISTERS; r++, at += LANES) {
        if (at < p->n)
            t[r] = with_group(how, t[r], p, f, row, at, (ptrdiff_t)(p->n - at), false);
        if (!p->ends)
            put_total(how.kind, &carried[row * REGISTERS + r], t[r]);
    }
    UNROLLED for (int half = REGISTERS / 2; half > 0; half /= 2) {
        UNROLLED for (int r = 0; r < half; r++) t[r] = joined(t[r], t[r + half]);
    }
    if (p->ends)
        fold_lanes(how.kind, p->totals, row, t[0]);
}

/* The group that starts at `line`, in all rows. `strand` has a total for each vector of them. */
LANE_FN void total_lines(totalling how, const elt_panel *p, size_t line, vtotal *strand) {
    const bool is_first = p->begins && line < STRANDS, is_whole = line + STRIDE - STRANDS < p->n;
    size_t row = 0;
    for (; is_whole && row + LANES <= p->rows; row += LANES, strand++)
        put_total(how.kind, strand,
                  with_group(how, is_first ? no_total() : *strand, p,
                             load_facts(p->facts, row, true), line, row, LANES, true));
    for (; row < p->rows; row += LANES, strand++)
        put_total(how.kind, strand,
                  with_group(how, is_first ? no_total() : *strand, p,
                             load_facts(p->facts, row, true), line, row, (ptrdiff_t)(p->rows - row),
                             false));
}

/* Rows that are not empty. Strands that would stay empty are left out. */
LANE_FN void total_across(totalling how, const elt_panel *p) {
    const size_t vectors = (p->rows + LANES - 1) / LANES;
    vtotal *strands = p->carried;
    for (size_t first = 0; first < p->n; first += STRIDE)
        for (size_t s = 0; s < STRANDS && first + s < p->n; s++)
            total_lines(how, p, first + s, strands + s * vectors);
    if (!p->ends)
        return;
    const size_t used = p->begins && p->n < STRANDS ? p->n : STRANDS;
    for (size_t half = STRANDS / 2, end = used; half > 0; end = end < half ? end : half, half /= 2)
        for (vtotal *t = strands; t + half * vectors < strands + end * vectors; t++)
            put_total(how.kind, t, joined(*t, t[half * vectors]));
    for (size_t v = 0; v < vectors; v++)
        store_totals(how.kind, p->totals, v * LANES, strands[v]);
}

/* A copy of the panel stays in registers, where stores to the output cannot touch it. */
LANE_FN void total_panel(totalling how, const elt_panel *given) {
    const elt_panel p = *given;
    if (p.is_across)
        total_across(how, &p);
    else
        for (size_t row = 0; row < p.rows; row++)
            total_row(how, &p, row);
}

LANE_FN void join_totals(total_kind kind, size_t rows, elt_totals *totals,
                         const elt_totals *later) {
    for (size_t row = 0; row < rows; row += LANES)
        store_totals(kind, totals, row, joined(load_totals(totals, row), load_totals(later, row)));
}
