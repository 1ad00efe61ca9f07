/* The loops that total rows as they lie. The lanes are strands. */
#pragma once

#include "reduce/groups.h"

LANE_FN vtotal total_row(totalling how, const elt_panel *p, size_t row) {
    const vfacts f = load_facts(p->facts, row, false);
    const size_t whole = p->n - p->n % STRIDE;
    vtotal t[REGISTERS], *carried = p->carried;
    UNROLLED for (int r = 0; r < REGISTERS; r++) t[r] =
        p->begins ? no_total() : carried[row * REGISTERS + r];
    const size_t paired = PAIRS_GROUPS && how.kind == ROUGH_SUM ? whole - whole % (2 * STRIDE) : 0;
    for (size_t at = 0; at < paired; at += 2 * STRIDE)
        add_two_groups(how, p, (vfacts[]){f, f}, t, (group){row, at, .vectors = GROUP}, t,
                       (group){row, at + STRIDE, .vectors = GROUP});
    for (size_t at = paired; at < whole; at += STRIDE) {
        UNROLLED for (size_t r = 0; r < REGISTERS; r++) t[r] =
            with_group(how, t[r], p, f, (group){row, at + r * LANES, .vectors = GROUP});
    }
    UNROLLED for (size_t r = 0; r < REGISTERS; r++) {
        const size_t at = whole + r * LANES, last = p->n - at - 1;
        if (at < p->n)
            t[r] = with_ragged_group(how, t[r], p, f,
                                     (group){row, at, (int)(last / STRANDS) + 1, true,
                                             (ptrdiff_t)at_most(LANES, last % STRANDS + 1)});
        if (!p->ends)
            put_total(how.kind, &carried[row * REGISTERS + r], t[r]);
    }
    UNROLLED for (int half = REGISTERS / 2; half > 0; half /= 2) {
        UNROLLED for (int r = 0; r < half; r++) t[r] = joined(t[r], t[r + half]);
    }
    return t[0];
}

/* Rows of one or two groups, the last with so many `vectors`. They go two at a time, and an odd one
 * is its own pair. */
LANE_FN void total_pairs(totalling how, const elt_panel *p, size_t first, size_t count, int vectors,
                         vtotal *rows) {
    const size_t whole = (p->n - 1) / STRIDE * STRIDE;
    const ptrdiff_t lanes = (ptrdiff_t)((p->n - 1) % STRANDS + 1);
    for (size_t i = 0; i < count; i += 2) {
        const size_t a = first + i, b = a + (i + 1 < count);
        const vfacts f[] = {load_facts(p->facts, a, false), load_facts(p->facts, b, false)};
        vtotal t = no_total(), other_t = no_total();
        if (whole > 0)
            add_two_groups(how, p, f, &t, (group){a, 0, .vectors = GROUP}, &other_t,
                           (group){b, 0, .vectors = GROUP});
        add_two_groups(how, p, f, &t, (group){a, whole, vectors, true, lanes}, &other_t,
                       (group){b, whole, vectors, true, lanes});
        put_total(how.kind, &rows[i], t);
        put_total(how.kind, &rows[i + 1], other_t);
    }
}

LANE_FN void total_along(totalling how, const elt_panel *p) {
    const bool pairs_rows = PAIRS_GROUPS && p->begins && p->ends && p->n > 0 && p->n <= 2 * STRIDE;
    for (size_t first = 0; first < p->rows; first += LANES) {
        vtotal rows[LANES], copies[LANES];
        const size_t count = at_most(LANES, p->rows - first);
        UNROLLED for (int vectors = 1; vectors <= GROUP; vectors++) {
            if (pairs_rows && (int)((p->n - 1) % STRIDE / STRANDS) + 1 == vectors)
                total_pairs(how, p, first, count, vectors, rows);
        }
        for (size_t i = 0; !pairs_rows && i < count; i++)
            put_total(how.kind, &rows[i], total_row(how, p, first + i));
        for (size_t i = count; i < LANES; i++)
            put_total(how.kind, &rows[i], rows[0]);
        UNROLLED for (int i = 0; i < LANES; i++) { /* which can stay in registers */
            copies[i] = no_total();
            put_total(how.kind, &copies[i], rows[i]);
        }
        if (p->ends)
            store_totals(how.kind, p->totals, first, folded(copies));
    }
}
