/* Sums with about twice the lanes' precision: doubles for floats, and double words for doubles.
 *
 * An ISA's "wide_lanes.h" gives, for 32-bit lanes:
 *
 *     vwide w_widen(vreal x, int half)           the first or second half of the lanes
 *     vreal v_narrow(vwide first, vwide second)  and back, to nearest
 *     vwide w_add_product(vwide a, vwide b, vwide c)  a b + c, where the product is exact
 */
#pragma once

#include "math/double_word.h"
#include "reduce/reducer.h"

enum { GROUP = 4 }; /* terms are added in pairs, and then the pairs, before they join a sum */

LANE_FN vbits lane_numbers(void) {
    vbits numbers = {0};
    UNROLLED for (int i = 0; i < LANES; i++) numbers[i] = i;
    return numbers;
}

/* Exchanges the lanes whose numbers differ by `distance`, a constant power of two. */
LANE_FN vreal v_exchanged(vreal x, int distance) {
    vreal moved = x;
    UNROLLED for (int i = 0; i < LANES; i++) moved[i] = x[i ^ distance];
#ifndef __clang__ /* GCC would move those lanes one by one */
    moved = __builtin_shuffle(x, lane_numbers() ^ (ubits)distance);
#endif
    return moved;
}

LANE_FN vdouble dw_add(vdouble a, vdouble b) {
    const vdouble top = dw_sum(a.hi, b.hi);
    return dw_make(top.hi, (a.lo + b.lo) + top.lo);
}

/* Where a row's word lies. */
#define WORD_OF(totals, type, word, row) \
    (&(totals)[(row) / ELT_TOTALS_ROWS].words[word].type[(row) % ELT_TOTALS_ROWS])

#if LANE_BITS == 32
typedef double vwide __attribute__((vector_size(REGISTER_BYTES)));
#include "wide_lanes.h"

typedef struct {
    vwide first, second; /* halves of the lanes */
} vsum;

LANE_FN vsum sum_join(vsum a, vsum b) { return (vsum){a.first + b.first, a.second + b.second}; }
LANE_FN vsum widened(vreal x) { return (vsum){w_widen(x, 0), w_widen(x, 1)}; }

LANE_FN vsum sum_add_roughly(vsum s, const vreal *x) {
    return sum_join(s, widened((x[0] + x[1]) + (x[2] + x[3])));
}

LANE_FN vsum sum_add(vsum s, const vreal *x) {
    return sum_join(s, sum_join(sum_join(widened(x[0]), widened(x[1])),
                                sum_join(widened(x[2]), widened(x[3]))));
}

LANE_FN vwide two_products(const vreal *a, const vreal *b, int half) {
    return w_add_product(w_widen(a[0], half), w_widen(b[0], half),
                         w_widen(a[1], half) * w_widen(b[1], half));
}

LANE_FN vsum sum_add_products(vsum s, const vreal *a, const vreal *b) {
    return sum_join(s, (vsum){two_products(a, b, 0) + two_products(a + 2, b + 2, 0),
                              two_products(a, b, 1) + two_products(a + 2, b + 2, 1)});
}

/* Adds the upper half of the lanes to the lower until one is left, which is the row's sum. */
LANE_FN void sum_fold(elt_totals *totals, int word, size_t row, vsum s) {
    vwide x = s.first + s.second;
    UNROLLED for (int distance = LANES / 2; distance > 1; distance /= 2) x +=
        (vwide)v_exchanged((vreal)x, distance);
    *WORD_OF(totals, f64, word, row) = x[0];
}

/* These take a row for each lane. */
LANE_FN void sum_store(elt_totals *totals, int word, size_t row, vsum s) {
    b_store(WORD_OF(totals, f64, word, row), (vbits)s.first);
    b_store(WORD_OF(totals, f64, word, row) + LANES / 2, (vbits)s.second);
}

LANE_FN vsum sum_load(const elt_totals *totals, int word, size_t row) {
    const double *at = WORD_OF(totals, f64, word, row);
    return (vsum){(vwide)b_load(at), (vwide)b_load(at + LANES / 2)};
}

/* `hi` is the quotient rounded, and `lo` counts only where that is finite. */
LANE_FN vdouble sum_over(vsum s, double count) {
    const vwide first = s.first * (1 / count), second = s.second * (1 / count);
    const vreal hi = v_narrow(first, second);
    return dw_make(hi, v_narrow(first - w_widen(hi, 0), second - w_widen(hi, 1)));
}

#else
typedef vdouble vsum;

LANE_FN vsum sum_join(vsum a, vsum b) { return dw_add(a, b); }

LANE_FN vsum sum_add_one(vsum s, vreal x) {
    const vdouble top = dw_sum(s.hi, x);
    return dw_make(top.hi, s.lo + top.lo);
}

LANE_FN vsum sum_add(vsum s, const vreal *x) {
    return sum_add_one(s, (x[0] + x[1]) + (x[2] + x[3]));
}

LANE_FN vsum sum_add_roughly(vsum s, const vreal *x) { return sum_add(s, x); }

LANE_FN vsum sum_add_products(vsum s, const vreal *a, const vreal *b) {
    return sum_add_one(s, v_fma(a[0], b[0], a[1] * b[1]) + v_fma(a[2], b[2], a[3] * b[3]));
}

LANE_FN void sum_fold(elt_totals *totals, int word, size_t row, vsum s) {
    UNROLLED for (int distance = LANES / 2; distance > 0; distance /= 2) s =
        dw_add(s, dw_make(v_exchanged(s.hi, distance), v_exchanged(s.lo, distance)));
    *WORD_OF(totals, f64, word, row) = s.hi[0];
    *WORD_OF(totals, f64, word + 1, row) = s.lo[0];
}

LANE_FN void sum_store(elt_totals *totals, int word, size_t row, vsum s) {
    v_store(WORD_OF(totals, f64, word, row), s.hi);
    v_store(WORD_OF(totals, f64, word + 1, row), s.lo);
}

LANE_FN vsum sum_load(const elt_totals *totals, int word, size_t row) {
    return dw_make(v_load(WORD_OF(totals, f64, word, row)),
                   v_load(WORD_OF(totals, f64, word + 1, row)));
}

/* An infinite term makes the low word NaN, and leaves the high one as a plain sum would be. */
LANE_FN vdouble sum_over(vsum s, double count) {
    const vdouble rough = dw_divide(s, dw_make(v_splat(count), v_splat(0.0)));
    const vdouble fine = dw_sum(rough.hi, rough.lo);
    return dw_make(v_select(v_is_nan(rough.lo), rough.hi, fine.hi), fine.lo);
}
#endif
