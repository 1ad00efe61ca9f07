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
    MOST_GROUPS = 4,                  /* whose terms are made together */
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
    SUM,       /* of the elements themselves */
    PRODUCTS,  /* of the elements of two inputs */
    ROUGH_SUM, /* this and the next two add each group in the lanes' own precision */
    SQUARES,
    MOMENTS /* the squares, and then the sum */
} total_kind;

/* Turns the elements of some groups into terms, given the facts of each group. */
typedef void terming(int groups, vreal x[][GROUP], const vfacts f[]);

/* Clang keeps arrays in registers only if it can unroll their loops before it knows the count. */
#define IN_EACH_GROUP UNROLLED for (int k = 0; k < MOST_GROUPS; k++) if (k < groups)
#define IN_EACH_TERM IN_EACH_GROUP UNROLLED for (int i = 0; i < GROUP; i++)

/* A constant of each loop, which is compiled for it. */
typedef struct {
    total_kind kind;
    terming *terms; /* NULL for SUM and PRODUCTS */
    bool keeps_terms, is_across, is_bf16;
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

/* Joins the upper half of `count` totals, `step` apart, to the lower until one is left. */
LANE_FN vtotal all_joined(total_kind kind, const vtotal *totals, size_t step, size_t count) {
    vtotal t[STRANDS];
    t[0] = no_total();
    put_total(kind, t, totals[0]);
    UNROLLED for (size_t i = 0; i < count / 2; i++) t[i] =
        joined(totals[i * step], totals[(i + count / 2) * step]);
    UNROLLED for (size_t half = count / 4; half > 0; half /= 2) {
        UNROLLED for (size_t i = 0; i < half; i++) t[i] = joined(t[i], t[i + half]);
    }
    return t[0];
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

/* A pair's maximum is NaN if its second term is, so one comparison finds a NaN in either. */
LANE_FN vreal with_largest(vreal so_far, const vreal *x, int count) {
    vreal most = count > 1 ? v_max(x[0], x[1]) : x[0];
    vmask has_no_nan = v_le(x[0], most);
    if (count > 2) {
        const vreal pair = count > 3 ? v_max(x[2], x[3]) : x[2];
        has_no_nan = m_and(has_no_nan, v_le(x[2], pair));
        most = v_max(most, pair);
    }
    return v_select(has_no_nan, v_max(most, so_far), REAL_NAN);
}

/* For any kind but SUM and PRODUCTS. */
LANE_FN vtotal with_terms(total_kind kind, vtotal t, const vreal *x, int count) {
    if (kind == LARGEST)
        t.largest = with_largest(t.largest, x, count);
    else
        t.first = sum_add_one(t.first, kind == ROUGH_SUM ? rough_sum(x, count)
                                                         : rough_products(x, x, count));
    if (kind == MOMENTS)
        t.second = sum_add_one(t.second, rough_sum(x, count));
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
