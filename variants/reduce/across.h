/* The loops that total rows which lie across the lanes. The strands wait in memory. */
#pragma once

#include "reduce/groups.h"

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

/* The group that starts at `line`, in all rows. `strand` has a total for each vector of them. */
LANE_FN void total_lines(totalling how, const elt_panel *p, size_t line, size_t rows,
                         const elt_facts *facts, vtotal *strand) {
    const bool is_first = p->begins && line < STRANDS;
    group g = {line, 0, (int)at_most(GROUP, (p->n - line - 1) / STRANDS + 1), true, 0};
    UNROLLED for (int vectors = 1; vectors <= GROUP; vectors++) {
        for (; g.vectors == vectors && g.place + LANES <= rows; g.place += LANES, strand++)
            put_total(how.kind, strand,
                      with_group(how, is_first ? no_total() : *strand, p,
                                 load_facts(facts, g.place, true),
                                 (group){line, g.place, .vectors = vectors}));
    }
    if (g.place < rows) {
        g.lanes = (ptrdiff_t)(rows % LANES);
        put_total(how.kind, strand,
                  with_ragged_group(how, is_first ? no_total() : *strand, p,
                                    load_facts(facts, g.place, true), g));
    }
}

/* Rows that are not empty. Strands that would stay empty are left out. */
LANE_FN void total_across(totalling how, const elt_panel *p) {
    const size_t vectors = (p->rows + LANES - 1) / LANES, whole = p->n - p->n % STRIDE;
    const bool widens = has_narrow_lines(p) && (whole > 0 || !p->begins);
    vtotal *strands = p->carried;
    elt_facts wide_facts;
    if (widens)
        widen_facts(p->facts, p->rows, &wide_facts);
    for (size_t first = 0; first <= whole; first += STRIDE) {
        const bool is_wide = widens && first < whole;
        if (widens && first == whole && p->ends)
            part_strands(how.kind, strands, p->rows);
        for (size_t s = 0; s < (is_wide ? 1 : STRANDS) && first + s < p->n; s++)
            total_lines(how, p, first + s, is_wide ? STRANDS * p->rows : p->rows,
                        is_wide ? &wide_facts : p->facts, strands + s * vectors);
    }
    if (!p->ends)
        return;
    const size_t used = p->begins && p->n < STRANDS ? p->n : STRANDS;
    for (size_t half = STRANDS / 2, end = used; half > 0; end = end < half ? end : half, half /= 2)
        for (vtotal *t = strands; t + half * vectors < strands + end * vectors; t++)
            put_total(how.kind, t, joined(*t, t[half * vectors]));
    for (size_t v = 0; v < vectors; v++)
        store_totals(how.kind, p->totals, v * LANES, strands[v]);
}
