/* The loops that turn totals into facts, and facts into rows. */
#pragma once

#include "reduce/across.h"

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

/* A weight, the second input, multiplies the result. A bias, the third, is added to it. */
typedef struct {
    writing *result;
    vreal (*gain)(vfacts f); /* multiplies the weight, unless it is NULL */
    bool has_weight, has_bias;
} writer;

LANE_FN vreal result_at(writer how, const elt_panel *p, vfacts f, size_t line, size_t place,
                        ptrdiff_t count) {
    const vreal y = how.result(load_some(line_of(p->in[0], line, place), count), f);
    if (!how.has_weight && !how.gain)
        return how.has_bias ? y + load_some(line_of(p->in[2], line, place), count) : y;
    vreal weight =
        how.has_weight ? load_some(line_of(p->in[1], line, place), count) : v_splat((real)1);
    if (how.gain)
        weight *= how.gain(f);
    return how.has_bias ? v_fma(y, weight, load_some(line_of(p->in[2], line, place), count))
                        : y * weight;
}

/* A line of at least one vector. Its first and last vectors overlap the others, so in place they
 * must be read first. The others are aligned if there are many. */
LANE_FN void write_line(writer how, const elt_panel *p, const elt_facts *facts, bool is_across,
                        size_t line, size_t length) {
    const size_t end = length - LANES;
    const vfacts f = load_facts(facts, is_across ? 0 : line, is_across);
    char *const out = line_of(p->out, line, 0);
    const vreal first = result_at(how, p, f, line, 0, LANES);
    const vreal last =
        result_at(how, p, is_across ? load_facts(facts, end, true) : f, line, end, LANES);
    __builtin_prefetch(beyond(line_of(p->in[0], line, 0), p->ahead));
    __builtin_prefetch(beyond(line_of(p->in[0], line, end), p->ahead));
    const bool aligns = !is_across && length >= ELT_ALIGNED_ROW;
    for (size_t at = LANES - (aligns ? (uintptr_t)out % REGISTER_BYTES / sizeof(real) : 0);
         at < end; at += LANES) {
        __builtin_prefetch(beyond(line_of(p->in[0], line, at), p->ahead));
        store_some(out + at * sizeof(real), LANES,
                   result_at(how, p, is_across ? load_facts(facts, at, true) : f, line, at, LANES));
    }
    store_some(out, LANES, first);
    store_some(out + end * sizeof(real), LANES, last);
}

/* In place, the load of a line shorter than a vector would wait for the masked store of the one
 * before. So they go in several sweeps. */
LANE_FN void write_short_lines(writer how, const elt_panel *p, size_t first, size_t end,
                               size_t length) {
    const size_t step = p->in[0].data == p->out.data ? 2 * (LANES / length) : 1;
    for (size_t start = first; start < first + step; start++)
        for (size_t line = start; line < end; line += step) {
            const vfacts f =
                p->is_across ? load_facts(p->facts, 0, true) : load_facts(p->facts, line, false);
            store_some(line_of(p->out, line, 0), (ptrdiff_t)length,
                       result_at(how, p, f, line, 0, (ptrdiff_t)length));
        }
}

LANE_FN void write_lines(writer how, elt_panel p, bool has_weight, bool has_bias) {
    how.has_weight = has_weight;
    how.has_bias = has_bias;
    const size_t lines = p.is_across ? p.n : p.rows, length = p.is_across ? p.rows : p.n;
    size_t line = 0;
    if (p.is_across && p.n >= STRIDE && has_narrow_lines(&p)) {
        elt_facts wide_facts;
        widen_facts(p.facts, p.rows, &wide_facts);
        for (; line + STRANDS <= lines; line += STRANDS)
            write_line(how, &p, &wide_facts, true, line, STRANDS * length);
    }
    if (length < LANES)
        write_short_lines(how, &p, line, lines, length);
    else if (p.is_across)
        for (; line < lines; line++)
            write_line(how, &p, p.facts, true, line, length);
    else
        for (; line < lines; line++)
            write_line(how, &p, p.facts, false, line, length);
}

LANE_FN void write_panel(writer how, bool takes_weights, const elt_panel *p) {
    const bool has_weight = takes_weights && p->in[1].data,
               has_bias = takes_weights && p->in[2].data;
    if (has_weight)
        has_bias ? write_lines(how, *p, true, true) : write_lines(how, *p, true, false);
    else
        has_bias ? write_lines(how, *p, false, true) : write_lines(how, *p, false, false);
}
