/* The loop that turns totals into facts. */
#pragma once

#include "reduce/lines.h"
#include "reduce/totals.h"

/* Sets some facts, in a row for each lane, and gives the rows whose pass must be repeated. */
typedef vmask conclusion(const elt_batch *batch, vtotal t, vfacts *f);

/* It sets the facts from `first` to `last`. Their stores cannot touch a copy of the batch. */
LANE_FN bool conclude_batch(conclusion *conclude, int first, int last, elt_batch batch,
                            elt_facts *facts) {
    vmask repeats = m_none();
    for (size_t row = 0; row < batch.rows; row += LANES) {
        vfacts f = load_facts(facts, row, true);
        const vmask unsettled = conclude(&batch, load_totals(batch.totals, row), &f);
        repeats = m_or(repeats, m_and(unsettled, first_lanes((ptrdiff_t)(batch.rows - row))));
        UNROLLED for (int i = first; i <= last; i++) v_store(&facts->at[i].REALS[row], f.at[i]);
    }
    return m_any(repeats);
}
