/* Steps and drift in simulated histories. It prints the rates that docs/history.md quotes. */
#include <stdio.h>
#include <stdlib.h>

#include "gate/history/date.h"
#include "gate/history/presence.h"
#include "gate/history/trend.h"
#include "support/memory.h"
#include "tests/compare/noise.h"
#include "tests/test.h"

enum { RUNS = 40, BENCHMARKS = 12, MANY = 300, SERIES_A_CASE = 3000, MOST_LEVELS = 5 };

typedef struct {
    double ns;
    size_t runs;
} level;

/* Of the first benchmark. The others are flat, with the same noise. */
typedef struct {
    level levels[MOST_LEVELS + 1];
    double noise;
    noise_kind kind;
    double drift; /* in all, from `drift_from` */
    size_t drift_from;
} shape;

static random_source source = {1};

static trend draw(shape s, bool flat) {
    trend t = {0};
    for (const level *l = s.levels; l->runs; l++)
        t.count += l->runs;
    t.log_ns = allocate(t.count, sizeof *t.log_ns);
    double noise = 0;
    size_t i = 0;
    for (const level *l = s.levels; l->runs; l++) {
        for (const size_t end = i + l->runs; i < end; i++) {
            const double gone_by = fmax(0, (double)i - (double)s.drift_from);
            const double drift = log1p(s.drift) * gone_by / (double)(t.count - 1 - s.drift_from);
            noise = next_noise(&source, s.kind, s.noise, noise);
            t.log_ns[i] = noise + (flat ? 0 : log(l->ns) + drift);
        }
    }
    return t;
}

static trend *simulate(shape s, size_t benchmarks) {
    trend *trends = allocate(benchmarks, sizeof *trends);
    for (size_t i = 0; i < benchmarks; i++)
        trends[i] = draw(s, i > 0);
    trends_find(trends, benchmarks, log1p(0.03));
    return trends;
}

static void release(trend *trends, size_t count) {
    for (size_t i = 0; i < count; i++)
        trend_free(&trends[i]);
    free(trends);
}

typedef bool check(shape s, const trend *t, size_t count);

static bool none_is_slower(shape s, const trend *t, size_t count) {
    (void)s;
    while (count && t[count - 1].result != TREND_SLOWER)
        count--;
    return count == 0;
}

static bool is_quiet(shape s, const trend *t, size_t count) {
    (void)s;
    for (size_t i = 0; i < count; i++)
        if (t[i].result != TREND_SAME || t[i].step_count || t[i].drift)
            return false;
    return true;
}

/* Each step is there, in the range that is named; and the verdict is that of the best level. */
static bool has_the_steps(shape s, const trend *t, size_t count) {
    (void)count;
    size_t steps = 0, at = s.levels->runs;
    double best = s.levels->ns;
    for (const level *l = s.levels + 1; l->runs; at += l->runs, l++, steps++) {
        const step *found = &t->steps[steps];
        if (steps == t->step_count || at < found->earliest || at > found->latest ||
            fabs(found->change - log(l->ns / l[-1].ns)) > 3 * s.noise)
            return false;
        best = fmin(best, l->ns);
    }
    return steps == t->step_count && !t->drift &&
           (t->result == TREND_SLOWER) == (s.levels[steps].ns > best);
}

static bool has_the_drift(shape s, const trend *t, size_t count) {
    (void)count;
    return t->result == TREND_SLOWER && !t->step_count && fabs(t->drift - log1p(s.drift)) < 0.06;
}

static bool ends_slower(shape s, const trend *t, size_t count) {
    (void)s, (void)count;
    return t->result == TREND_SLOWER && (t->step_count || t->drift);
}

static bool calls_no_step_drift(shape s, const trend *t, size_t count) {
    (void)s, (void)count;
    return !t->drift;
}

/* TRIALS in the environment asks for more of them. */
static void assert_rate(const char *title, shape s, size_t benchmarks, check *passes, int percent) {
    const char *asked = getenv("TRIALS");
    const size_t trials = asked ? strtoul(asked, NULL, 10) : 10 + SERIES_A_CASE / (benchmarks + 9);
    size_t passed = 0;
    for (size_t trial = 0; trial < trials; trial++) {
        trend *trends = simulate(s, benchmarks);
        passed += passes(s, trends, benchmarks);
        release(trends, benchmarks);
    }
    printf("%s, %s noise of %g%%, %zu benchmarks: right in %zu of %zu\n", title, noise_name(s.kind),
           100 * s.noise, benchmarks, passed, trials);
    assert_in_range(passed, trials * (size_t)percent / 100, trials);
}

#define LEVELS(...) .levels = {__VA_ARGS__}

static void flat_histories_pass(void **state) {
    (void)state;
    static const size_t sizes[] = {1, BENCHMARKS, MANY};
    for (const size_t *size = sizes; size < sizes + COUNT_OF(sizes); size++) {
        shape s = {LEVELS({1, RUNS}), .noise = 0.02};
        assert_rate("flat", s, *size, is_quiet, 97);
        for (s.kind = HEAVY_TAILED; s.kind <= LINGERING; s.kind++)
            assert_rate("flat", s, *size, none_is_slower, 93);
        assert_rate("flat", (shape){LEVELS({1, RUNS}), .noise = 0.1}, *size, is_quiet, 97);
        assert_rate("8 runs", (shape){LEVELS({1, 8}), .noise = 0.02}, *size, is_quiet, 97);
        assert_rate("12 runs", (shape){LEVELS({1, 12}), 0.02, HEAVY_TAILED}, *size, none_is_slower,
                    93);
    }
}

static void short_histories_fail_as_rarely(void **state) {
    (void)state;
    enum { TRIALS = 3000, SERIES = 21 };
    const shape s = {LEVELS({1, 8}), .noise = 0.03};
    size_t failed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        trend *trends = simulate(s, SERIES);
        failed += !none_is_slower(s, trends, SERIES);
        release(trends, SERIES);
    }
    printf("8 runs, %d benchmarks: %zu of %d fail\n", SERIES, failed, TRIALS);
    assert_in_range(failed, 0, TRIALS / 150);
}

static void steps_are_placed(void **state) {
    (void)state;
    static const struct {
        const char *title;
        shape s;
    } cases[] = {{"step after 5", {LEVELS({100, 5}, {110, 35}), 0.02}},
                 {"step after 3", {LEVELS({100, 3}, {125, 37}), 0.02}},
                 {"step before the last 5", {LEVELS({100, 35}, {110, 5}), 0.02}},
                 {"step before the last 2", {LEVELS({100, 38}, {125, 2}), 0.02}},
                 {"step in the middle", {LEVELS({100, 20}, {110, 20}), 0.02}},
                 {"step in the middle", {LEVELS({100, 20}, {110, 20}), 0.02, SPIKY}},
                 {"step in the middle", {LEVELS({100, 20}, {115, 20}), 0.02, HEAVY_TAILED}},
                 {"step in 10 runs", {LEVELS({100, 5}, {120, 5}), 0.02}},
                 {"speed-up", {LEVELS({100, 20}, {90, 20}), 0.02}},
                 {"step that is undone", {LEVELS({100, 12}, {120, 8}, {100, 20}), 0.02}},
                 {"gain that is partly lost", {LEVELS({300, 12}, {100, 16}, {110, 12}), 0.02}},
                 {"gain that is all lost", {LEVELS({100, 17}, {80, 6}, {100, 17}), 0.02}},
                 {"stairs", {LEVELS({100, 6}, {110, 6}, {121, 6}, {133, 6}), 0.01}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_rate(cases[i].title, cases[i].s, BENCHMARKS, has_the_steps, 92);
    assert_rate("step before the last 2", (shape){LEVELS({100, 38}, {150, 2}), 0.02, HEAVY_TAILED},
                MANY, ends_slower, 90);
    assert_rate("small step in 12 runs", (shape){LEVELS({100, 6}, {110, 6}), 0.02}, BENCHMARKS,
                calls_no_step_drift, 90);
}

static void drift_is_found(void **state) {
    (void)state;
    shape s = {LEVELS({1, RUNS}), .noise = 0.02, .drift = 0.2};
    assert_rate("drift", s, BENCHMARKS, has_the_drift, 95);
    s.drift_from = 25;
    assert_rate("late drift", s, BENCHMARKS, has_the_drift, 90);
    s = (shape){LEVELS({2, 15}, {1, 25}), .noise = 0.02, .drift = 0.2, .drift_from = 15};
    assert_rate("drift after a gain", s, BENCHMARKS, ends_slower, 95);
    assert_rate("2% a run, 13 runs", (shape){LEVELS({1, 13}), .noise = 0.02, .drift = 0.27},
                BENCHMARKS, ends_slower, 95);
}

static void assert_last_step(shape s, trend_result result, size_t at, size_t earliest,
                             size_t latest) {
    enum { TRIALS = 100 };
    s.noise = 0.01;
    int right = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        trend *t = simulate(s, 1);
        const step last = t->step_count ? t->steps[t->step_count - 1] : (step){0};
        right += t->result == result && last.at == at && last.earliest == earliest &&
                 last.latest == latest && !t->drift;
        release(t, 1);
    }
    if (right < TRIALS - 4)
        fail_msg("%d right of %g, %g, %g", right, s.levels[0].ns, s.levels[1].ns, s.levels[2].ns);
}

static void wild_runs_do_not_move_the_blame(void **state) {
    (void)state;
    assert_last_step((shape){LEVELS({70, 14}, {104, 1}, {85, 9})}, TREND_SLOWER, 14, 14, 15);
    assert_last_step((shape){LEVELS({70, 14}, {104, 2}, {85, 9})}, TREND_SLOWER, 14, 14, 16);
    assert_last_step((shape){LEVELS({70, 14}, {104, 1}, {85, 2})}, TREND_SLOWER, 14, 14, 15);
    assert_last_step((shape){LEVELS({70, 14}, {50, 1}, {85, 9})}, TREND_SLOWER, 15, 14, 15);
    assert_last_step((shape){LEVELS({70, 14}, {83, 1}, {85, 9})}, TREND_SLOWER, 14, 14, 14);
    assert_last_step((shape){LEVELS({70, 14}, {95, 1}, {88, 1})}, TREND_SLOWER, 14, 14, 14);
    assert_last_step((shape){LEVELS({70, 3}, {140, 2})}, TREND_SLOWER, 3, 3, 3);
    assert_last_step((shape){LEVELS({70, 20}, {140, 1})}, TREND_SAME, 0, 0, 0);
    assert_last_step((shape){LEVELS({70, 10}, {35, 2}, {70, 10})}, TREND_SAME, 0, 0, 0);
    assert_last_step((shape){LEVELS({35, 1}, {70, 20})}, TREND_SAME, 0, 0, 0);
    assert_last_step((shape){LEVELS({70, 9}, {140, 2}, {70, 9}, {140, 2})}, TREND_SAME, 0, 0, 0);
}

static void slow_runs_that_differ_are_a_step(void **state) {
    (void)state;
    assert_last_step((shape){LEVELS({100, 20}, {300, 1}, {900, 1})}, TREND_SLOWER, 20, 20, 20);
    assert_last_step((shape){LEVELS({100, 20}, {400, 1}, {150, 1})}, TREND_SLOWER, 20, 20, 20);
    assert_last_step((shape){LEVELS({100, 20}, {200, 2}, {400, 1})}, TREND_SLOWER, 20, 20, 20);
    assert_last_step((shape){LEVELS({100, 20}, {400, 3}, {200, 1})}, TREND_SLOWER, 20, 20, 20);
    assert_last_step((shape){LEVELS({100, 6}, {1000, 1}, {10000, 1})}, TREND_SLOWER, 6, 6, 6);
    assert_last_step((shape){LEVELS({100, 3}, {1000, 1}, {10000, 1})}, TREND_UNSURE, 0, 0, 0);
}

static void stairs_are_blamed_from_the_first(void **state) {
    (void)state;
    assert_last_step((shape){LEVELS({100, 10}, {120, 2}, {140, 10})}, TREND_SLOWER, 10, 10, 12);
    assert_last_step((shape){LEVELS({100, 20}, {200, 1}, {400, 1}, {800, 1})}, TREND_SLOWER, 20, 20,
                     21);
    assert_last_step((shape){LEVELS({100, 20}, {130, 1}, {200, 1}, {300, 1}, {500, 1})},
                     TREND_SLOWER, 20, 20, 22);
}

static void the_best_is_a_time_within_those_seen(void **state) {
    (void)state;
    trend *t = allocate(1, sizeof *t);
    *t = draw((shape){LEVELS({1, 12})}, false);
    for (size_t i = 0; i < t->count; i++)
        t->log_ns[i] = 0.05 * pow((double)i, 1.2);
    trends_find(t, 1, log1p(0.03));
    assert_int_equal(t->result, TREND_SLOWER);
    assert_true(t->best >= 0);
    release(t, 1);
}

static void exact_series_give_exact_answers(void **state) {
    (void)state;
    trend *t = simulate((shape){LEVELS({2, 17}, {3, 23}), .drift = 0.2}, 1);
    assert_int_equal(t->step_count, 1);
    assert_int_equal(t->steps->at, 17);
    assert_float_equal(t->end - t->start, log(1.5 * 1.2), 1e-6);
    assert_float_equal(t->steps->change + t->drift, t->end - t->start, 1e-6);
    release(t, 1);
    t = simulate((shape){LEVELS({1, 13}), .drift = 0.27}, 1);
    assert_float_equal(t->drift, log(1.27), 1e-6);
    release(t, 1);
    const shape small = {LEVELS({100, 20}, {102, 20})};
    t = simulate(small, 1);
    assert_true(is_quiet(small, t, 1));
    release(t, 1);
}

static void what_takes_turns_is_not_gone(void **state) {
    (void)state;
    const size_t always[] = {0, 1, 2, 3}, every_third[] = {0, 3, 6, 9};
    assert_false(is_gone(always, 4, 4, 0));
    assert_true(is_gone(always, 4, 5, 0));
    assert_false(is_gone(always, 4, 8, 4));
    assert_true(is_gone(always, 4, 9, 4));
    assert_false(is_gone(every_third, 4, 14, 0));
    assert_true(is_gone(every_third, 4, 15, 0));
}

static void dates_of_all_versions_are_read(void **state) {
    (void)state;
    static const char *const same[] = {"2019-03-04T05:06:07+00:00", "2019-03-04T05:06:07Z",
                                       "2019-03-03T23:36:07-05:30", "2019-03-04 05:06:07",
                                       "2019/03/04-05:06:07",       "03/04/19 05:06:07"};
    for (size_t i = 0; i < COUNT_OF(same); i++)
        assert_true(parse_date(same[i]) == 1551675967);
    assert_true(parse_date("2019-03-04T05:06:07.5Z") == 1551675967.5);
    assert_true(isnan(parse_date("2019-03-04 at five")));
    assert_true(isnan(parse_date("")));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(flat_histories_pass),
                                       cmocka_unit_test(steps_are_placed),
                                       cmocka_unit_test(drift_is_found),
                                       cmocka_unit_test(wild_runs_do_not_move_the_blame),
                                       cmocka_unit_test(slow_runs_that_differ_are_a_step),
                                       cmocka_unit_test(stairs_are_blamed_from_the_first),
                                       cmocka_unit_test(the_best_is_a_time_within_those_seen),
                                       cmocka_unit_test(exact_series_give_exact_answers),
                                       cmocka_unit_test(what_takes_turns_is_not_gone),
                                       cmocka_unit_test(dates_of_all_versions_are_read),
                                       cmocka_unit_test(short_histories_fail_as_rarely)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
