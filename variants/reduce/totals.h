/* Totals of rows, and the one order in which they are made.
 *
 * Element i of a row goes to strand i mod STRANDS, whatever the width of the registers. A strand
 * takes GROUP of its terms at a time, with nothing in the place of those past the end. At last the
 * upper half of the strands joins the lower, until one is left. */
#pragma once

#include "reduce/sums.h"

enum {
    STRANDS = 64 / sizeof(real),
    REGISTERS = STRANDS / LANES,      /* that hold a row's strands */
    STRIDE = GROUP * STRANDS,         /* the elements in one group of each strand */
    NEAR_BYTES = 4096,                /* how far ahead a pass that is bound by memory asks for it */
    PAIRS_GROUPS = REGISTERS == 1,    /* with more, two groups would not fit the registers */
    NARROW_ROWS = ELT_BATCH_ROWS / 8, /* on fewer, the facts of a wide line fit an elt_facts */
    FIRST_SUM = 0,                    /* among the words of elt_totals */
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
    PRODUCTS,  /* of the terms and the second input */
    ROUGH_SUM, /* this and the next two add each group in the lanes' own precision */
    SQUARES,
    MOMENTS /* the squares, and then the sum */
} total_kind;

/* Turns the elements of one or two groups into terms, given the facts of each group. */
typedef void terming(int groups, vreal x[][GROUP], const vfacts f[]);

#define IN_EACH_TERM \
    UNROLLED for (int g = 0; g < groups; g++) UNROLLED for (int i = 0; i < GROUP; i++)

typedef struct {
    total_kind kind;
    terming *terms;
    bool keeps_terms;
    bool prefetches;       /* the next batch, as it has time to spare */
    bool precedes_writing; /* and so fetches the output */
} totalling;

typedef struct {
    vsum first, second;
    vreal largest;
} vtotal;
_Static_assert(STRANDS * sizeof(vtotal) / LANES == ELT_CARRIED_BYTES, "a row carries its strands");

/* From an initialiser GCC would clear it in memory, which takes longer than a short row. */
LANE_FN vtotal no_total(void) {
    vtotal t;
    t.first = t.second = no_sum();
    t.largest = v_splat(-REAL_INFINITY);
    return t;
}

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

/* `y` is the second input's group. */
LANE_FN vtotal with_terms(total_kind kind, vtotal t, const vreal *x, const vreal *y) {
    if (kind == LARGEST)
        t.largest = larger(larger(larger(x[0], x[1]), larger(x[2], x[3])), t.largest);
    else if (kind == SUM)
        t.first = sum_add(t.first, x);
    else if (kind == PRODUCTS)
        t.first = sum_add_products(t.first, x, y);
    else
        t.first = sum_add_one(t.first, kind == ROUGH_SUM ? rough_sum(x) : rough_products(x, x));
    if (kind == MOMENTS)
        t.second = sum_add_one(t.second, rough_sum(x));
    return t;
}

/* From a row's strands in each of LANES totals, to a row in each lane of one. */
LANE_FN vtotal folded(vtotal *rows) {
    UNROLLED for (int distance = LANES / 2; distance > 0; distance /= 2) {
        UNROLLED for (int i = 0; i < distance; i++) {
            const vtotal a = rows[i], b = rows[i + distance];
            rows[i] = (vtotal){sum_fold(a.first, b.first, distance),
                               sum_fold(a.second, b.second, distance),
                               larger(upper_halves(a.largest, b.largest, distance),
                                      lower_halves(a.largest, b.largest, distance))};
        }
    }
    return rows[0];
}

LANE_FN void join_totals(total_kind kind, size_t rows, elt_totals *totals,
                         const elt_totals *later) {
    for (size_t row = 0; row < rows; row += LANES)
        store_totals(kind, totals, row, joined(load_totals(totals, row), load_totals(later, row)));
}
