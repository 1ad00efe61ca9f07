/* The loops that write rows, from their elements and their facts. */
#pragma once

#include "reduce/across.h"

typedef vreal writing(vreal x, vfacts f);

/* A weight, the second input, multiplies the result. A bias, the third, is added to it. */
typedef struct {
    writing *result;
    vreal (*gain)(vfacts f); /* multiplies the weight, unless it is NULL */
    bool reads_terms;        /* which were kept as they are in the lanes */
    bool has_weight, has_bias, is_across;
    extent out;
} writer;

LANE_FN vreal load_at(elt_lines lines, size_t line, size_t place, extent e) {
    return load_lanes(lines.data + (ptrdiff_t)line * lines.step + place * element_bytes(e.is_bf16),
                      e);
}

typedef struct {
    vreal weight, bias;
} vweights;

LANE_FN vweights weights_at(writer how, const elt_panel *p, size_t line, size_t place) {
    const extent reals = {false, how.out.is_ragged, how.out.lanes};
    return (vweights){how.has_weight ? load_at(p->in[1], line, place, reals) : v_splat((real)1),
                      how.has_bias ? load_at(p->in[2], line, place, reals) : v_splat((real)0)};
}

LANE_FN vreal result_with(writer how, const elt_panel *p, size_t line, size_t place, vfacts f,
                          vweights w) {
    const extent in = {how.out.is_bf16 && !how.reads_terms, how.out.is_ragged, how.out.lanes};
    const vreal y = how.result(load_at(p->in[0], line, place, in), f);
    const vreal weight = how.gain ? w.weight * how.gain(f) : w.weight;
    if (!how.has_bias)
        return y * weight;
    return how.has_weight || how.gain ? v_fma(y, weight, w.bias) : y + w.bias;
}

LANE_FN vreal result_at(writer how, const elt_panel *p, size_t line, size_t place, vfacts f) {
    return result_with(how, p, line, place, f, weights_at(how, p, line, place));
}

LANE_FN void store_at(writer how, const elt_panel *p, size_t line, size_t place, vreal y) {
    char *to = p->out.data + (ptrdiff_t)line * p->out.step + place * element_bytes(how.out.is_bf16);
    __builtin_prefetch(beyond(to, p->ahead), 1);
    store_lanes(to, how.out, y);
}

/* A line of at least one vector. Its first and last vectors overlap the others, so in place they
 * must be read first. The others are aligned if there are many. */
LANE_FN void write_line(writer how, const elt_panel *p, const elt_facts *facts, size_t line,
                        size_t length) {
    const size_t end = length - LANES;
    const vfacts f = load_facts(facts, how.is_across ? 0 : line, how.is_across);
    const vreal first = result_at(how, p, line, 0, f);
    const vreal last =
        result_at(how, p, line, end, how.is_across ? load_facts(facts, end, true) : f);
    const bool aligns = !how.is_across && length >= ELT_ALIGNED_ROW;
    const uintptr_t out = (uintptr_t)(p->out.data + (ptrdiff_t)line * p->out.step);
    for (size_t at = LANES - (aligns ? out / element_bytes(how.out.is_bf16) % LANES : 0); at < end;
         at += LANES)
        store_at(how, p, line, at,
                 result_at(how, p, line, at, how.is_across ? load_facts(facts, at, true) : f));
    store_at(how, p, line, 0, first);
    store_at(how, p, line, end, last);
}

/* Rows of up to GROUP vectors, whose weights are the same for all and stay in registers. */
LANE_FN void write_short_rows(writer how, const elt_panel *p) {
    size_t places[GROUP];
    vweights w[GROUP];
    UNROLLED for (size_t i = 0; i < GROUP; i++) {
        places[i] = at_most(p->n - LANES, i * LANES);
        w[i] = weights_at(how, p, 0, places[i]);
    }
    for (size_t row = 0; row < p->rows; row++) {
        const vfacts f = load_facts(p->facts, row, false);
        vreal y[GROUP];
        UNROLLED for (int i = 0; i < GROUP; i++) y[i] =
            result_with(how, p, row, places[i], f, w[i]);
        UNROLLED for (int i = 0; i < GROUP; i++) store_at(how, p, row, places[i], y[i]);
    }
}

/* In place, the load of a line shorter than a vector would wait for the masked store of the one
 * before. So they go in several sweeps. */
LANE_FN void write_ragged_lines(writer how, const elt_panel *p, size_t first, size_t end,
                                size_t length) {
    const size_t step = p->in[0].data == p->out.data ? 2 * (LANES / length) : 1;
    how.out.is_ragged = true;
    how.out.lanes = (ptrdiff_t)length;
    for (size_t start = first; start < first + step; start++)
        for (size_t line = start; line < end; line += step) {
            const vfacts f = load_facts(p->facts, how.is_across ? 0 : line, how.is_across);
            store_at(how, p, line, 0, result_at(how, p, line, 0, f));
        }
}

LANE_FN bool has_gaps(const elt_panel *p) {
    return p->rows > 1 && p->out.step != (ptrdiff_t)(p->n * sizeof(real));
}

/* Only whole cache lines, of STRANDS elements, stream well. So where a row ends within one, it
 * meets the start of the next row in `seam`. */
LANE_FN void stream_rows(writer how, const elt_panel *p) {
    real seam[2 * STRANDS], *out = (real *)p->out.data;
    for (size_t row = 0; row < p->rows; row++, out += p->n) {
        const vfacts f = load_facts(p->facts, row, false);
        const size_t head = -(uintptr_t)out / sizeof(real) % STRANDS,
                     tail = (p->n - head) % STRANDS;
        for (size_t at = 0; at < STRANDS; at += LANES)
            v_store(seam + STRANDS + at, result_at(how, p, row, at, f));
        if (row == 0)
            __builtin_memcpy(out, seam + STRANDS, head * sizeof(real));
        for (size_t at = 0; row > 0 && head > 0 && at < STRANDS; at += LANES)
            b_stream(out + head - STRANDS + at, b_load(seam + head + at));
        for (size_t at = head; at < p->n - tail; at += LANES)
            b_stream(out + at, v_bits(result_at(how, p, row, at, f)));
        for (size_t at = 0; at < STRANDS; at += LANES)
            v_store(seam + at, result_at(how, p, row, p->n - STRANDS + at, f));
        if (row + 1 == p->rows)
            __builtin_memcpy(out + p->n - tail, seam + STRANDS - tail, tail * sizeof(real));
    }
    stream_fence();
}

LANE_FN void write_lines(writer how, const elt_panel *p, size_t first, size_t end, size_t length) {
    if (length < LANES)
        write_ragged_lines(how, p, first, end, length);
    else
        for (size_t line = first; line < end; line++)
            write_line(how, p, p->facts, line, length);
}

LANE_FN void write_along(writer how, const elt_panel *p) {
    if (p->n > 2 * (size_t)LANES && p->n <= GROUP * (size_t)LANES && !p->in[1].step &&
        !p->in[2].step)
        write_short_rows(how, p);
    else
        write_lines(how, p, 0, p->rows, p->n);
}

LANE_FN void write_across(writer how, const elt_panel *p) {
    how.is_across = true;
    size_t line = 0;
    if (p->n >= STRIDE && has_narrow_lines(p)) {
        elt_facts wide_facts;
        widen_facts(p->facts, p->rows, &wide_facts);
        for (; line + STRANDS <= p->n; line += STRANDS)
            write_line(how, p, &wide_facts, line, STRANDS * p->rows);
    }
    write_lines(how, p, line, p->n, p->rows);
}

LANE_FN void write_with(writer how, elt_panel p, bool has_weight, bool has_bias) {
    how.has_weight = has_weight;
    how.has_bias = has_bias;
    if (p.is_across) {
        write_across(how, &p);
    } else if (p.streams && p.n >= STRANDS && !has_gaps(&p)) {
        stream_rows(how, &p);
    } else if (LANE_BITS == 32 && p.is_bf16) {
        how.out.is_bf16 = true;
        write_along(how, &p);
    } else {
        write_along(how, &p);
    }
}

/* Each case gets loops of its own. */
LANE_FN void write_weighted(writer how, const elt_panel *p) {
    if (p->in[1].data)
        p->in[2].data ? write_with(how, *p, true, true) : write_with(how, *p, true, false);
    else
        p->in[2].data ? write_with(how, *p, false, true) : write_with(how, *p, false, false);
}
