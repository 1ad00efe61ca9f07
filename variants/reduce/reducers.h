/* The reductions, each as its passes. The build defines ISA_REDUCERS and REDUCERS_REVISION. */
#pragma once

#include "reduce/along.h"
#include "reduce/norms.h"
#include "reduce/softmax.h"
#include "reduce/writing.h"

LANE_FN void themselves(int groups, vreal x[][GROUP], const vfacts f[]) {
    (void)groups, (void)x, (void)f;
}

LANE_FN void negated(int groups, vreal x[][GROUP], const vfacts f[]) {
    (void)f;
    IN_EACH_TERM x[k][i] = -x[k][i];
}

#define RESULT(name, value)                                           \
    LANE_FN vmask name(const elt_batch *batch, vtotal t, vfacts *f) { \
        f->at[ELT_RESULT] = (value);                                  \
        return (void)batch, m_none();                                 \
    }
RESULT(the_sum, sum_over(t.first, 1).hi)
RESULT(the_mean, sum_over(t.first, (double)batch->n).hi)
RESULT(the_largest, t.largest)
RESULT(the_least, -t.largest)

enum { ALONG, ALONG_BF16, ACROSS }; /* the ways of totalling */

/* A copy of the panel stays in registers, where stores to the output cannot touch it. */
LANE_FN void total_panel(const totalling ways[], elt_panel p) {
    if (p.is_across)
        total_across(&ways[ACROSS], &p);
    else if (LANE_BITS == 32 && p.is_bf16)
        total_along(&ways[ALONG_BF16], &p);
    else
        total_along(&ways[ALONG], &p);
}

#define KERNEL static __attribute__((flatten))
#define TOTAL(name, ...)                                                                   \
    static const totalling name##_ways[] = {[ALONG] = {__VA_ARGS__},                       \
                                            [ALONG_BF16] = {__VA_ARGS__, .is_bf16 = true}, \
                                            [ACROSS] = {__VA_ARGS__, .is_across = true}};  \
    KERNEL void total_##name(const elt_panel *p) { total_panel(name##_ways, *p); }         \
    KERNEL void join_##name(size_t rows, elt_totals *totals, const elt_totals *later) {    \
        join_totals(name##_ways->kind, rows, totals, later);                               \
    }
#define CONCLUDE(name, first, last)                                         \
    KERNEL bool conclude_##name(const elt_batch *batch, elt_facts *facts) { \
        return conclude_batch(name, first, last, *batch, facts);            \
    }
#define PASS(total, conclusion) \
    { total_##total, join_##total, conclude_##conclusion }

TOTAL(elements, .kind = SUM)
TOTAL(products, .kind = PRODUCTS)
TOTAL(maximum, .kind = LARGEST, .terms = themselves)
TOTAL(minimum, .kind = LARGEST, .terms = negated)
TOTAL(exps, .kind = ROUGH_SUM, .terms = scaled_exps)
TOTAL(kept_exps, .kind = ROUGH_SUM, .terms = scaled_exps, .keeps_terms = true)
TOTAL(squares, .kind = SQUARES, .terms = deviations)
TOTAL(moments, .kind = MOMENTS, .terms = deviations)

CONCLUDE(the_sum, ELT_RESULT, ELT_RESULT)
CONCLUDE(the_mean, ELT_RESULT, ELT_RESULT)
CONCLUDE(the_largest, ELT_RESULT, ELT_RESULT)
CONCLUDE(the_least, ELT_RESULT, ELT_RESULT)
CONCLUDE(scale_by_maximum, MAXIMUM, ROUNDER)
CONCLUDE(invert_sum, OUTCOME, OUTCOME_LO)
CONCLUDE(log_of_sum, OUTCOME, OUTCOME)
CONCLUDE(log_of_whole_sum, OUTCOME, OUTCOME)
CONCLUDE(by_mean_square, SCALE, GAIN)
CONCLUDE(by_variance, SCALE, GAIN)

KERNEL void write_share_of_sum(const elt_panel *p) {
    write_with((writer){.result = share_of_sum, .reads_terms = true}, *p, false, false);
}

KERNEL void write_log_of_share(const elt_panel *p) {
    write_with((writer){.result = log_of_share}, *p, false, false);
}

/* A gain of 1 changes no bit, so a row's result does not depend on its neighbours. Faint rows are
 * rare, and share one set of loops whatever their weights. */
KERNEL void write_standardised(const elt_panel *p) {
    if (has_faint_rows(p))
        write_with((writer){.result = standardised, .gain = gain_of}, *p, p->in[1].data,
                   p->in[2].data);
    else
        write_weighted((writer){.result = standardised}, p);
}

/* clang-format off */
static const elt_reducer reducers[] = {
    [ELT_OP_SUM] = {.passes = {PASS(elements, the_sum)}},
    [ELT_OP_MEAN] = {.passes = {PASS(elements, the_mean)}},
    [ELT_OP_DOT] = {.passes = {PASS(products, the_sum)}},
    [ELT_OP_MAX] = {.passes = {PASS(maximum, the_largest)}},
    [ELT_OP_MIN] = {.passes = {PASS(minimum, the_least)}},
    [ELT_OP_LOGSUMEXP] = {.passes = {PASS(maximum, scale_by_maximum), PASS(exps, log_of_whole_sum)}},
    [ELT_OP_SOFTMAX] = {{PASS(maximum, scale_by_maximum), PASS(kept_exps, invert_sum)},
                        write_share_of_sum, .keeps_terms = true},
    [ELT_OP_LOG_SOFTMAX] = {{PASS(maximum, scale_by_maximum), PASS(exps, log_of_sum)},
                            .write = write_log_of_share},
    [ELT_OP_RMS_NORM] = {{PASS(squares, by_mean_square)}, write_standardised, .start = start_unscaled},
    [ELT_OP_LAYER_NORM] = {{PASS(moments, by_variance)}, write_standardised, .start = start_unscaled}};
/* clang-format on */

#define JOIN_EXPANDED(a, b) a##_##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)
const elt_reducer_list JOIN(ISA_REDUCERS,
                            REALS) = {ISA_ID,
                                      BY_WIDTH(ELT_F32, ELT_F64),
                                      {ISA_NAME "-strands", ISA_NAME "-strands-turned"},
                                      REDUCERS_REVISION,
                                      reducers};
