#include "tuner/kernel/confirm.h"

#include "measure/stats.h"
#include "support/memory.h"

#define LEAST_GAIN 1.02
#define FINAL_EFFORT 10.0
#define FINAL_NS 1e9      /* for the final race, unless its calls are long */
#define SAMPLING_NS 200e6 /* for the samples that confirm one winner */

enum { FINALISTS = 10, LEAST_FINALISTS = 2, LEAST_ROUNDS = 7, MOST_ROUNDS = 31 };

/* The rank of the true median among n ratios is binomial: two deviations are a share of 1 /
 * sqrt(n). */
gain_estimate estimate_gain(const double *default_ns, const double *ns, size_t rounds) {
    const double reach = fmin(0.5, 1 / sqrt((double)rounds) + 1 / (double)rounds);
    return (gain_estimate){stats_ratio_quantile(default_ns, ns, rounds, 0.5),
                           stats_ratio_quantile(default_ns, ns, rounds, 0.5 - reach),
                           stats_ratio_quantile(default_ns, ns, rounds, 0.5 + reach)};
}

bool is_worth_serving(gain_estimate e) { return e.low > LEAST_GAIN; }

static size_t rounds_for(double default_ns, double leader_ns) {
    return (size_t)fmax(LEAST_ROUNDS, fmin(SAMPLING_NS / (default_ns + leader_ns), MOST_ROUNDS));
}

static size_t finalists_for(double leader_ns) {
    return (size_t)fmax(LEAST_FINALISTS, fmin(FINAL_NS / (3 * leader_ns), FINALISTS));
}

/* Other placements and awkward shapes each need arrays, and a call of the reference. */
double confirming_ns(shape_cost cost, double leader_ns) {
    const double setups = 7, listing_headers_ns = 100e6;
    const double race_ns = fmax(fmin(FINAL_EFFORT * (2.5e6 + 14 * leader_ns), FINAL_NS),
                                3 * (double)finalists_for(leader_ns) * leader_ns);
    const double rounds = (double)rounds_for(cost.call_ns, leader_ns);
    return listing_headers_ns + setups * (cost.setup_ns - cost.call_ns + leader_ns) + race_ns +
           rounds * (cost.call_ns + leader_ns);
}

/* The fastest few race again. Those that fail go into the journal. */
static isolation_end hold_final(testbed *t, journal *j, size_t shape, shape_cost cost,
                                setting_id incumbent, entrant *winner) {
    size_t trials[FINALISTS];
    entrant finalists[FINALISTS + 1];
    journal_fastest(j, shape, trials, 1);
    const size_t most = finalists_for(cost.call_ns * journal_time(j, *trials, shape));
    size_t count = journal_fastest(j, shape, trials, most);
    SCOPED char *incumbents_text = setting_text(&j->kernel->space.knobs, incumbent);
    bool joins = incumbent != j->kernel->default_setting && !journal_has_failed(j, incumbents_text);
    for (size_t i = 0; i < count; i++) {
        finalists[i] = entrant_for(j->outcomes.settings[trials[i]]);
        joins &= finalists[i].setting != incumbent;
    }
    if (joins)
        finalists[count++] = entrant_for(incumbent);
    const elt_shape *size = &j->shapes->at[shape];
    isolation_end end = build_entrants(&t->builder, finalists, count, t->limits.deadline);
    end = end ? end : testbed_check(t, size, PLACED_BY_MALLOC, finalists, count);
    end = end ? end : testbed_race(t, size, FINAL_EFFORT, finalists, count);
    *winner = t->builder.by_default;
    winner->ns = INFINITY;
    for (const entrant *e = finalists; end == ISOLATION_DONE && e < finalists + count; e++) {
        if (e->verdict.passed && e->ns < winner->ns)
            *winner = *e;
        if (!e->verdict.passed && !journal_add(j, e, NULL))
            return ISOLATION_FAILED;
    }
    return end;
}

static isolation_end measure_gain(testbed *t, const elt_shape *shape, shape_cost cost,
                                  shape_outcome *o) {
    entrant pair[] = {t->builder.by_default, o->winner};
    pair[0].ns = cost.call_ns;
    const size_t rounds = rounds_for(cost.call_ns, o->winner.ns);
    double ns[2 * MOST_ROUNDS] = {0};
    const isolation_end end = testbed_sample(t, shape, rounds, pair, 2, ns);
    o->winner = pair[1];
    o->gain = estimate_gain(ns, ns + rounds, rounds);
    o->default_ns = stats_median(ns, rounds);
    return end;
}

/* The shape stays unsettled if its winner turns out to be wrong. Checks follow the timing, so that
 * they also catch a variant that is right only at first. */
static isolation_end settle(testbed *t, journal *j, size_t shape, shape_cost cost,
                            shape_outcome *o) {
    const elt_shape *size = &j->shapes->at[shape];
    const shape_outcome untuned = {o->incumbent,     true,      t->builder.by_default,
                                   {.passed = true}, {1, 1, 1}, cost.call_ns};
    *o = (shape_outcome){.incumbent = o->incumbent};
    isolation_end end = hold_final(t, j, shape, cost, o->incumbent, &o->winner);
    if (end == ISOLATION_DONE && o->winner.setting != untuned.winner.setting)
        end = measure_gain(t, size, cost, o);
    if (end == ISOLATION_DONE && o->winner.verdict.passed && !is_worth_serving(o->gain)) {
        *o = untuned;
        return end;
    }
    end = end ? end : testbed_check_thoroughly(t, size, &o->winner, 1);
    end = end ? end : check_coverage(&t->builder, &o->winner, 1, t->limits.deadline);
    if (end == ISOLATION_DONE && !o->winner.verdict.passed)
        return journal_add(j, &o->winner, NULL) ? end : ISOLATION_FAILED;
    o->awkward = (verdict){.failure = "there was no time to check it at awkward shapes"};
    o->is_settled = end == ISOLATION_DONE;
    return end;
}

/* Or their number. A setting that fails on one shape is out wherever else it has won. */
static size_t first_unsettled(const journal *j, shape_outcome *outcomes) {
    size_t first = j->shapes->count;
    for (size_t shape = j->shapes->count; shape-- > 0;) {
        SCOPED char *setting =
            setting_text(&j->kernel->space.knobs, outcomes[shape].winner.setting);
        outcomes[shape].is_settled &= !journal_has_failed(j, setting);
        first = outcomes[shape].is_settled ? first : shape;
    }
    return first;
}

/* A winner must pass around every shape that it has won. */
static isolation_end check_elsewhere(testbed *t, const shape_list *shapes, shape_outcome *outcomes,
                                     size_t shape) {
    entrant winner = outcomes[shape].winner;
    isolation_end end = ISOLATION_DONE;
    for (size_t i = 0; end == ISOLATION_DONE && i < shapes->count; i++)
        if (outcomes[i].winner.setting == winner.setting)
            end = testbed_check_awkward(t, &shapes->at[i], &winner, 1);
    for (size_t i = 0; end == ISOLATION_DONE && i < shapes->count; i++)
        if (outcomes[i].winner.setting == winner.setting)
            outcomes[i].awkward = winner.verdict;
    return end;
}

static bool has_won_before(const shape_outcome *outcomes, size_t shape) {
    for (size_t i = 0; i < shape; i++)
        if (outcomes[i].winner.setting == outcomes[shape].winner.setting)
            return true;
    return false;
}

/* Awkward shapes come last, since a winner can serve its own shape without them. */
isolation_end confirm_winners(testbed *t, journal *j, const shape_cost *costs,
                              shape_outcome *outcomes) {
    isolation_end end = ISOLATION_DONE;
    size_t shape;
    while ((shape = first_unsettled(j, outcomes)) < j->shapes->count && end == ISOLATION_DONE)
        end = settle(t, j, shape, costs[shape], &outcomes[shape]);
    for (shape = 0; shape < j->shapes->count && end == ISOLATION_DONE; shape++)
        if (outcomes[shape].winner.setting != j->kernel->default_setting &&
            !has_won_before(outcomes, shape))
            end = check_elsewhere(t, j->shapes, outcomes, shape);
    return end;
}
