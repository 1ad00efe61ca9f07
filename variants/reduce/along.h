/* The loops that total rows as they lie. The lanes are strands. */
#pragma once

#include "reduce/runs.h"

/* The elements of a row whose terms are made together, in each register of its strands. */
LANE_FN size_t step_along(const totalling *how) {
    return (size_t)groups_together(how, GROUP) * STRIDE;
}

/* The first `length` elements of a row, which are whole steps. */
LANE_FN void total_steps(const totalling *how, const elt_panel *p, size_t row, size_t length,
                         vtotal *strands) {
    const int groups = groups_together(how, GROUP);
    const size_t step = step_along(how);
    const vfacts f = load_facts(p->facts, row, false);
    vtotal t[REGISTERS];
    UNROLLED for (int r = 0; r < REGISTERS; r++) t[r] = p->begins ? no_total() : strands[r];
    group first = group_at(how, p, row, 0);
    for (size_t at = 0; at < length; at += step, first = moved(how, p, first, 0, step)) {
        UNROLLED for (size_t r = 0; r < REGISTERS; r++) {
            const group g[] = {moved(how, p, first, 0, r * LANES),
                               moved(how, p, first, 0, r * LANES + STRIDE)};
            vreal x[2][GROUP];
            make_terms(how, p, groups, g, (vfacts[]){f, f}, x);
            IN_EACH_GROUP t[r] = with_group(how, t[r], p, g[k], x[k]);
        }
    }
    UNROLLED for (int r = 0; r < REGISTERS; r++) put_total(how->kind, &strands[r], t[r]);
}

/* What whole steps leave has one shape in every row, so it goes in runs down the rows. The first
 * runs can begin the totals only if every register of strands has one. */
LANE_FN void total_rows(const totalling *how, const elt_panel *p, size_t first, size_t count,
                        vtotal *strands) {
    const size_t whole = p->n - p->n % step_along(how);
    const bool runs_begin = p->begins && whole == 0 && p->n > STRANDS - LANES;
    for (size_t i = 0; i < count && !runs_begin; i++)
        total_steps(how, p, first + i, whole, strands + i * REGISTERS);
    for (size_t start = whole; start < p->n; start += STRIDE)
        for (size_t r = 0; r < REGISTERS && start + r * LANES < p->n; r++) {
            const size_t at = start + r * LANES, last = at_most(STRIDE, p->n - at) - 1;
            group g = group_at(how, p, first, at);
            g.vectors = (int)(last / STRANDS) + 1;
            g.is_ragged = true;
            g.lanes = (ptrdiff_t)at_most(LANES, last % STRANDS + 1);
            add_run(how, p,
                    (run){g, first, count, .line_step = 1, .totals = strands + r,
                          .total_step = REGISTERS, .begins = runs_begin && start == 0});
        }
}

/* From the strands of `count` rows to a row in each lane. The last row fills the other lanes. */
LANE_FN vtotal total_of_strands(total_kind kind, vtotal *strands, size_t count) {
    for (size_t i = count * REGISTERS; i < STRANDS; i++)
        put_total(kind, &strands[i], strands[i - REGISTERS]);
    vtotal rows[LANES];
    UNROLLED for (int i = 0; i < LANES; i++) rows[i] =
        all_joined(kind, strands + i * REGISTERS, 1, REGISTERS);
    return folded(rows);
}

LANE_FN void total_along(const totalling *how, const elt_panel *p) {
    for (size_t first = 0; first < p->rows; first += LANES) {
        vtotal own[STRANDS];
        vtotal *strands = p->begins && p->ends ? own : (vtotal *)p->carried + first * REGISTERS;
        const size_t count = at_most(LANES, p->rows - first);
        total_rows(how, p, first, count, strands);
        if (p->ends)
            store_totals(how->kind, p->totals, first, total_of_strands(how->kind, strands, count));
    }
}
