/* The loops that total rows which lie across the lanes. The strands wait in memory. */
#pragma once

#include "reduce/runs.h"

enum {
    LONG_LINE = 4 * LANES, /* pays for a run of its own */
    LEAD = 4               /* in strands, of the prefetching along such lines */
};

/* Short lines would leave lanes idle. If they have no gaps between them, STRANDS of them are taken
 * as one wide line, whose rows are the strands of the real ones. */
LANE_FN bool has_narrow_lines(const elt_panel *p) {
    const ptrdiff_t step = (ptrdiff_t)(p->rows * sizeof(real));
    bool is_dense = !p->out.data || p->out.step == step;
    for (int i = 0; i < ELT_MAX_INPUTS; i++)
        is_dense &= !p->in[i].data || p->in[i].step == step;
    return is_dense && p->rows < NARROW_ROWS && p->rows % LANES != 0;
}

RARE_FN void widen_facts(const elt_facts *facts, size_t rows, elt_facts *wide) {
    for (int i = 0; i < ELT_FACTS; i++)
        for (size_t s = 0; s < STRANDS; s++)
            for (size_t row = 0; row < rows; row += LANES)
                v_store(&wide->at[i].REALS[s * rows + row], v_load(&facts->at[i].REALS[row]));
}

/* From the totals of a wide line to those of each strand, in one field of `bytes` for each lane. */
LANE_FN void part_field(vtotal *strands, size_t rows, size_t offset, size_t bytes) {
    char lanes[NARROW_ROWS * STRANDS * sizeof(double)];
    for (size_t v = 0; v < rows * REGISTERS; v++)
        __builtin_memcpy(lanes + v * LANES * bytes, (char *)&strands[v] + offset, LANES * bytes);
    __builtin_memset(lanes + rows * STRANDS * bytes, 0, LANES * bytes);
    for (size_t s = 0; s < STRANDS; s++)
        for (size_t row = 0; row < rows; row += LANES)
            __builtin_memcpy((char *)strands++ + offset, lanes + (s * rows + row) * bytes,
                             LANES * bytes);
}

RARE_FN void part_strands(total_kind kind, vtotal *strands, size_t rows) {
    const size_t sums = kind == LARGEST ? 0 : kind == MOMENTS ? 2 : 1;
    for (size_t offset = 0; offset < sums * sizeof(vsum); offset += LANES * sizeof(double))
        part_field(strands, rows, offset, sizeof(double));
    if (kind == LARGEST)
        part_field(strands, rows, offsetof(vtotal, largest), sizeof(real));
}

/* Masks cost AVX-512 nothing, unless they keep it from converting straight from memory. */
LANE_FN void add_run_across(const totalling *how, const elt_panel *p, run r) {
    if (r.first.lanes < LANES || (LANES_EXTENDED && !adds_elements(how))) {
        r.first.is_ragged = true;
        add_run(how, p, r);
    } else {
        r.first.is_ragged = false;
        add_run(how, p, r);
    }
}

/* From the lines of strand `s` to those that are read LEAD strands later. */
LANE_FN ptrdiff_t distance_to_lead(const elt_panel *p, size_t s, size_t strands) {
    if (s + LEAD < strands)
        return LEAD * p->in[0].step;
    return p->ahead - (ptrdiff_t)(strands - at_most(LEAD, strands)) * p->in[0].step;
}

/* The groups of all strands that start at the line `first`. Runs go along the whole vectors of long
 * lines, which suits the memory. Other vectors have a run down the strands, or two where the later
 * strands have a term less. */
LANE_FN void total_groups(const totalling *how, const elt_panel *given, size_t first,
                          bool is_wide) {
    elt_panel p = *given;
    const size_t rows = is_wide ? STRANDS * p.rows : p.rows, vectors = (rows + LANES - 1) / LANES;
    const size_t lines = at_most(STRIDE, p.n - first);
    const size_t strands = is_wide ? 1 : at_most(STRANDS, lines);
    const size_t along = is_wide || rows >= LONG_LINE ? rows / LANES : 0;
    for (size_t v = 0; v < vectors; v = v < along ? along : v + 1)
        for (size_t s = 0; s < strands;) {
            run r = {group_at(how, &p, first + s, v * LANES), v * LANES,
                     .totals = (vtotal *)p.carried + s * vectors + v,
                     .begins = p.begins && first == 0};
            r.first.vectors = (int)((lines - s - 1) / STRANDS) + 1;
            r.first.lanes = (ptrdiff_t)at_most(LANES, rows - v * LANES);
            if (v < along) {
                r.count = along;
                r.place_step = LANES;
                r.total_step = 1;
                p.ahead = distance_to_lead(given, s++, strands);
            } else {
                r.count = s == 0 ? (lines - 1) % STRANDS + 1 : STRANDS - s;
                r.line_step = 1;
                r.total_step = vectors;
                p.ahead = given->ahead;
                s += r.count;
            }
            add_run_across(how, &p, r);
        }
}

/* Strands that stayed empty are left out. */
LANE_FN void join_strands(total_kind kind, const elt_panel *p) {
    const size_t vectors = (p->rows + LANES - 1) / LANES;
    vtotal *strands = p->carried;
    const bool are_all_used = !p->begins || p->n >= STRANDS;
    for (size_t half = STRANDS / 2, end = p->n; !are_all_used && half > 0;
         end = at_most(half, end), half /= 2)
        for (vtotal *t = strands; t + half * vectors < strands + end * vectors; t++)
            put_total(kind, t, joined(*t, t[half * vectors]));
    for (size_t v = 0; v < vectors; v++)
        if (are_all_used)
            store_totals(kind, p->totals, v * LANES,
                         all_joined(kind, strands + v, vectors, STRANDS));
        else
            store_totals(kind, p->totals, v * LANES, strands[v]);
}

/* Rows that are not empty. */
LANE_FN void total_across(const totalling *how, elt_panel *p) {
    const size_t whole = p->n - p->n % STRIDE;
    const bool widens = has_narrow_lines(p) && (whole > 0 || !p->begins);
    const elt_facts *facts = p->facts;
    elt_facts wide_facts;
    if (widens)
        widen_facts(facts, p->rows, &wide_facts);
    for (size_t first = 0; first <= whole; first += STRIDE) {
        const bool is_wide = widens && first < whole;
        if (widens && first == whole && p->ends)
            part_strands(how->kind, p->carried, p->rows);
        p->facts = is_wide ? &wide_facts : facts;
        if (first < p->n)
            total_groups(how, p, first, is_wide);
    }
    if (p->ends)
        join_strands(how->kind, p);
}
