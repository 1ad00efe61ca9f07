/* Sums with about twice the lanes' precision: doubles for floats, and double words for doubles.
 *
 * An ISA's "wide_lanes.h" gives, for 32-bit lanes:
 *
 *     vwide w_widen(vreal x, int half)                the first or second half of the lanes
 *     vwide w_load(const float *from)                 the same from memory, which spares a shuffle
 *     vreal v_narrow(vwide first, vwide second)       and back, to nearest
 *     vwide w_add_product(vwide a, vwide b, vwide c)  a b + c, where the product is exact
 *     vreal v_widen_bf16(vbits raw)                   from the first half of a register
 *     vbits b_top_halves(vbits x)                     and back there, without rounding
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

/* Two vectors hold partial totals in runs of 2 `distance` lanes, a constant power of two. This
 * gives the lower or the upper `half` of all runs, those of `a` and of `b` in turns. */
LANE_FN vreal halves_of_runs(vreal a, vreal b, int distance, int half) {
#ifdef __clang__
    vreal moved = a;
    UNROLLED for (int i = 0; i < LANES; i++) moved[i] =
        i & distance ? b[i - !half * distance] : a[i + half * distance];
    return moved;
#else /* GCC would move those lanes one by one */
    const vbits in_b = (lane_numbers() & (ubits)distance) / (ubits)distance;
    return __builtin_shuffle(
        a, b, lane_numbers() + in_b * (ubits)(LANES - distance) + (ubits)(half * distance));
#endif
}

LANE_FN vreal lower_halves(vreal a, vreal b, int distance) {
    return halves_of_runs(a, b, distance, 0);
}

LANE_FN vreal upper_halves(vreal a, vreal b, int distance) {
    return halves_of_runs(a, b, distance, 1);
}

/* Of a group, in the lanes' own precision. Those past its `count` are zeros, and may be left out.
 */
LANE_FN vreal rough_sum(const vreal *x, int count) {
    const vreal pair = count > 1 ? x[0] + x[1] : x[0];
    return count > 2 ? pair + (count > 3 ? x[2] + x[3] : x[2]) : pair;
}

LANE_FN vreal rough_pair(const vreal *a, const vreal *b, int count) {
    return count > 1 ? v_fma(a[1], b[1], a[0] * b[0]) : a[0] * b[0];
}

LANE_FN vreal rough_products(const vreal *a, const vreal *b, int count) {
    const vreal pair = rough_pair(a, b, count);
    return count > 2 ? pair + rough_pair(a + 2, b + 2, count - 2) : pair;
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

/* A term as it joins a sum. */
typedef vsum vaddend;
LANE_FN vaddend addend_of(vreal x) { return (vaddend){w_widen(x, 0), w_widen(x, 1)}; }
LANE_FN vaddend load_addend(const real *from) {
    return (vaddend){w_load(from), w_load(from + LANES / 2)};
}

LANE_FN vsum sum_add_one(vsum s, vreal x) { return sum_join(s, addend_of(x)); }
LANE_FN vsum both_added(vsum a, vsum b) {
    return (vsum){w_add(a.first, b.first), w_add(a.second, b.second)};
}

LANE_FN vsum sum_add(vsum s, const vaddend *x, int count) {
    const vsum pair = count > 1 ? both_added(x[0], x[1]) : x[0];
    return both_added(
        count > 2 ? both_added(pair, count > 3 ? both_added(x[2], x[3]) : x[2]) : pair, s);
}

/* The products are exact, so one after another they lose no more than a sum does. */
LANE_FN vsum sum_add_products(vsum s, const vaddend *a, const vaddend *b, int count) {
    vsum group = {a[0].first * b[0].first, a[0].second * b[0].second};
    UNROLLED for (int i = 1; i < GROUP; i++) {
        if (i < count)
            group = (vsum){w_add_product(a[i].first, b[i].first, group.first),
                           w_add_product(a[i].second, b[i].second, group.second)};
    }
    return both_added(group, s);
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

typedef vreal vaddend;
LANE_FN vaddend addend_of(vreal x) { return x; }
LANE_FN vaddend load_addend(const real *from) { return v_load(from); }

LANE_FN vsum sum_add(vsum s, const vaddend *x, int count) {
    return sum_add_one(s, rough_sum(x, count));
}

LANE_FN vsum sum_add_products(vsum s, const vaddend *a, const vaddend *b, int count) {
    return sum_add_one(s, rough_products(a, b, count));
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
