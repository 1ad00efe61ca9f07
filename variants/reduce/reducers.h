/* The reductions, each as its passes. The build defines ISA_REDUCERS and REDUCERS_REVISION. */
#pragma once

#include "reduce/along.h"
#include "reduce/norms.h"
#include "reduce/softmax.h"

LANE_FN void themselves(int groups, vreal x[][GROUP], const vfacts f[]) {
    (void)groups, (void)x, (void)f;
}

LANE_FN void negated(int groups, vreal x[][GROUP], const vfacts f[]) {
    (void)f;
    IN_EACH_TERM x[g][i] = -x[g][i];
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

/* A copy of the panel stays in registers, where stores to the output cannot touch it. */
LANE_FN void total_panel(totalling how, const elt_panel *given) {
    const elt_panel p = *given;
    if (p.is_across)
        total_across(how, &p);
    else
        total_along(how, &p);
}

#define KERNEL static __attribute__((flatten))
#define TOTAL(name, kind_of_total, ...)                                                 \
    KERNEL void total_##name(const elt_panel *p) {                                      \
        total_panel((totalling){.kind = kind_of_total, .terms = __VA_ARGS__}, p);       \
    }                                                                                   \
    KERNEL void join_##name(size_t rows, elt_totals *totals, const elt_totals *later) { \
        join_totals(kind_of_total, rows, totals, later);                                \
    }
#define CONCLUDE(name, first, last)                                         \
    KERNEL bool conclude_##name(const elt_batch *batch, elt_facts *facts) { \
        return conclude_batch(name, first, last, batch, facts);             \
    }
#define WRITE(name)                                      \
    KERNEL void write_##name(const elt_panel *p) {       \
        write_panel((writer){.result = name}, false, p); \
    }
#define PASS(total, conclusion) \
    { total_##total, join_##total, conclude_##conclusion }

TOTAL(elements, SUM, themselves)
TOTAL(products, PRODUCTS, themselves)
TOTAL(maximum, LARGEST, themselves)
TOTAL(minimum, LARGEST, negated)
TOTAL(exps, ROUGH_SUM, exps_below_maximum, .prefetches = true)
TOTAL(logged_exps, ROUGH_SUM, exps_below_maximum, .prefetches = true, .precedes_writing = true)
TOTAL(kept_exps, ROUGH_SUM, exps_below_maximum, .prefetches = true, .keeps_terms = true)
TOTAL(squares, SQUARES, deviations, .precedes_writing = true)
TOTAL(moments, MOMENTS, deviations, .precedes_writing = true)

CONCLUDE(the_sum, ELT_RESULT, ELT_RESULT)
CONCLUDE(the_mean, ELT_RESULT, ELT_RESULT)
CONCLUDE(the_largest, ELT_RESULT, ELT_RESULT)
CONCLUDE(the_least, ELT_RESULT, ELT_RESULT)
CONCLUDE(split_maximum, MAXIMUM, REMAINDER)
CONCLUDE(invert_sum, OUTCOME, OUTCOME)
CONCLUDE(log_of_sum, OUTCOME, OUTCOME)
CONCLUDE(log_of_whole_sum, OUTCOME, OUTCOME)
CONCLUDE(by_mean_square, SCALE, GAIN)
CONCLUDE(by_variance, SCALE, GAIN)

WRITE(share_of_sum)
WRITE(log_of_share)

/* A gain of 1 changes no bit, so a row's result does not depend on its neighbours. */
KERNEL void write_standardised(const elt_panel *p) {
    if (has_faint_rows(p))
        write_panel((writer){.result = standardised, .gain = gain_of}, true, p);
    else
        write_panel((writer){.result = standardised}, true, p);
}

/* clang-format off */
static const elt_reducer reducers[] = {
    [ELT_OP_SUM] = {.passes = {PASS(elements, the_sum)}},
    [ELT_OP_MEAN] = {.passes = {PASS(elements, the_mean)}},
    [ELT_OP_DOT] = {.passes = {PASS(products, the_sum)}},
    [ELT_OP_MAX] = {.passes = {PASS(maximum, the_largest)}},
    [ELT_OP_MIN] = {.passes = {PASS(minimum, the_least)}},
    [ELT_OP_LOGSUMEXP] = {.passes = {PASS(maximum, split_maximum), PASS(exps, log_of_whole_sum)}},
    [ELT_OP_SOFTMAX] = {{PASS(maximum, split_maximum), PASS(kept_exps, invert_sum)},
                        write_share_of_sum, .keeps_terms = true},
    [ELT_OP_LOG_SOFTMAX] = {{PASS(maximum, split_maximum), PASS(logged_exps, log_of_sum)},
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
