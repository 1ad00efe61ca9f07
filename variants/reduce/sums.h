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

/* Two vectors hold partial totals in runs of 2 `distance` lanes. These give the lower and the upper
 * halves of all runs, those of `a` and of `b` in turns. */
LANE_FN vreal lower_halves(vreal a, vreal b, int distance) {
    return v_select(b_test(lane_numbers(), (ubits)distance), v_exchanged(b, distance), a);
}

LANE_FN vreal upper_halves(vreal a, vreal b, int distance) {
    return v_select(b_test(lane_numbers(), (ubits)distance), b, v_exchanged(a, distance));
}

/* Of a group, in the lanes' own precision. */
LANE_FN vreal rough_sum(const vreal *x) { return (x[0] + x[1]) + (x[2] + x[3]); }
LANE_FN vreal rough_products(const vreal *a, const vreal *b) {
    return v_fma(a[0], b[0], a[1] * b[1]) + v_fma(a[2], b[2], a[3] * b[3]);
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

/* a + b, among many conversions. On AMD's cores those keep the adders busy, so on x86 this
 * multiplies by a 1 that the compiler cannot see. */
LANE_FN vwide w_add(vwide a, vwide b) {
#ifdef __FMA__
    vwide one = 1 - (vwide){0};
    __asm__("" : "+v"(one));
    return w_add_product(a, one, b);
#else
    return a + b;
#endif
}

typedef struct {
    vwide first, second; /* halves of the lanes */
} vsum;

LANE_FN vsum no_sum(void) { return (vsum){(vwide){0}, (vwide){0}}; }
LANE_FN vsum sum_join(vsum a, vsum b) { return (vsum){a.first + b.first, a.second + b.second}; }
LANE_FN vsum sum_add_one(vsum s, vreal x) {
    return sum_join(s, (vsum){w_widen(x, 0), w_widen(x, 1)});
}

LANE_FN vwide four_terms(const vreal *x, int half) {
    return w_add(w_add(w_widen(x[0], half), w_widen(x[1], half)),
                 w_add(w_widen(x[2], half), w_widen(x[3], half)));
}

LANE_FN vsum sum_add(vsum s, const vreal *x) {
    return (vsum){w_add(four_terms(x, 0), s.first), w_add(four_terms(x, 1), s.second)};
}

LANE_FN vwide two_products(const vreal *a, const vreal *b, int half) {
    return w_add_product(w_widen(a[0], half), w_widen(b[0], half),
                         w_widen(a[1], half) * w_widen(b[1], half));
}

LANE_FN vsum sum_add_products(vsum s, const vreal *a, const vreal *b) {
    return sum_join(s, (vsum){w_add(two_products(a, b, 0), two_products(a + 2, b + 2, 0)),
                              w_add(two_products(a, b, 1), two_products(a + 2, b + 2, 1))});
}

/* Adds the upper half of each row's lanes to the lower. It takes two sums of as many rows as
 * `distance` goes into LANES / 2, and gives one of twice as many, with their rows in turns. */
LANE_FN vsum sum_fold(vsum a, vsum b, int distance) {
    if (distance == LANES / 2)
        return (vsum){a.first + a.second, b.first + b.second};
    const vreal x[] = {(vreal)a.first, (vreal)a.second}, y[] = {(vreal)b.first, (vreal)b.second};
    vwide halves[2];
    UNROLLED for (int h = 0; h < 2; h++) halves[h] = (vwide)lower_halves(x[h], y[h], 2 * distance) +
                                                     (vwide)upper_halves(x[h], y[h], 2 * distance);
    return (vsum){halves[0], halves[1]};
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

LANE_FN vsum no_sum(void) { return dw_make(v_splat(0.0), v_splat(0.0)); }
LANE_FN vsum sum_join(vsum a, vsum b) { return dw_add(a, b); }

LANE_FN vsum sum_add_one(vsum s, vreal x) {
    const vdouble top = dw_sum(s.hi, x);
    return dw_make(top.hi, s.lo + top.lo);
}

LANE_FN vsum sum_add(vsum s, const vreal *x) { return sum_add_one(s, rough_sum(x)); }

LANE_FN vsum sum_add_products(vsum s, const vreal *a, const vreal *b) {
    return sum_add_one(s, rough_products(a, b));
}

LANE_FN vsum sum_fold(vsum a, vsum b, int distance) {
    return dw_add(dw_make(lower_halves(a.hi, b.hi, distance), lower_halves(a.lo, b.lo, distance)),
                  dw_make(upper_halves(a.hi, b.hi, distance), upper_halves(a.lo, b.lo, distance)));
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
