/* The loops that turn totals into facts, and facts into rows. */
#pragma once

#include "reduce/totals.h"

/* Sets some facts, in a row for each lane, and gives the rows whose pass must be repeated. */
typedef vmask conclusion(const elt_batch *batch, vtotal t, vfacts *f);

/* It sets the facts from `first` to `last`. */
LANE_FN bool conclude_batch(conclusion *conclude, int first, int last, const elt_batch *batch,
                            elt_facts *facts) {
    vmask repeats = m_none();
    for (size_t row = 0; row < batch->rows; row += LANES) {
        vfacts f = load_facts(facts, row, true);
        const vmask unsettled = conclude(batch, load_totals(batch->totals, row), &f);
        repeats = m_or(repeats, m_and(unsettled, first_lanes((ptrdiff_t)(batch->rows - row))));
        UNROLLED for (int i = first; i <= last; i++) v_store(&facts->at[i].REALS[row], f.at[i]);
    }
    return m_any(repeats);
}

typedef vreal writing(vreal x, vfacts f);

/* The second input, if there is one, multiplies the result, and the third is added to it. */
LANE_FN void write_vector(writing *result, const elt_panel *p, vfacts f, size_t line, size_t place,
                          ptrdiff_t count) {
    __builtin_prefetch(line_of(p->in[0], line, place) + p->ahead, 0, 2);
    vreal y = result(load_some(line_of(p->in[0], line, place), count), f);
    if (p->in[1].data && p->in[2].data)
        y = v_fma(y, load_some(line_of(p->in[1], line, place), count),
                  load_some(line_of(p->in[2], line, place), count));
    else if (p->in[1].data)
        y *= load_some(line_of(p->in[1], line, place), count);
    else if (p->in[2].data)
        y += load_some(line_of(p->in[2], line, place), count);
    store_some(line_of(p->out, line, place), count, y);
}

LANE_FN void write_line(writing *result, const elt_panel *p, size_t line, size_t length,
                        bool is_across) {
    const vfacts of_line = load_facts(p->facts, is_across ? 0 : line, false);
    size_t at = 0;
    for (; at + LANES <= length; at += LANES)
        write_vector(result, p, is_across ? load_facts(p->facts, at, true) : of_line, line, at,
                     LANES);
    if (at < length)
        write_vector(result, p, is_across ? load_facts(p->facts, at, true) : of_line, line, at,
                     (ptrdiff_t)((length - at) % LANES));
}

LANE_FN void write_panel(writing *result, bool takes_weights, const elt_panel *given) {
    elt_panel p = *given;
    if (!takes_weights)
        p.in[1].data = p.in[2].data = NULL;
    if (p.is_across)
        for (size_t line = 0; line < p.n; line++)
            write_line(result, &p, line, p.rows, true);
    else
        for (size_t line = 0; line < p.rows; line++)
            write_line(result, &p, line, p.n, false);
}
