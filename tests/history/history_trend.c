/* Steps and drift in simulated histories. It prints the rates that docs/history.md quotes. */
#include <stdio.h>

#include "gate/history/date.h"
#include "gate/history/trend.h"
#include "tests/compare/noise.h"
#include "tests/test.h"

enum { RUNS = 40, BENCHMARKS = 12, TRIALS = 1000 };

typedef struct {
    size_t runs;
    double noise, wild_share; /* a wild run is up to twice as slow */
    double step;              /* from `step_at`, and up to `step_end` unless that is 0 */
    size_t step_at, step_end;
    double drift; /* in all, from `drift_from` */
    size_t drift_from;
} shape;

static random_source source = {1};

static trend simulate(shape s) {
    double x[RUNS];
    for (size_t i = 0; i < s.runs; i++) {
        x[i] = log(1000) + normal_noise(&source, s.noise);
        if (random_between(&source, 0, 1) < s.wild_share)
            x[i] += log(random_between(&source, 1.2, 2));
        if (i >= s.step_at && (!s.step_end || i < s.step_end))
            x[i] += log1p(s.step);
        if (i > s.drift_from)
            x[i] +=
                log1p(s.drift) * (double)(i - s.drift_from) / (double)(s.runs - 1 - s.drift_from);
    }
    return trend_find(x, s.runs, log1p(0.03), BENCHMARKS);
}

typedef bool check(shape s, const trend *t);

static bool is_quiet(shape s, const trend *t) {
    (void)s;
    return t->result == TREND_SAME && !t->step_count && !t->drift;
}

static bool is_near(size_t a, size_t b) { return a + 1 >= b && a <= b + 1; }

static bool has_the_step(shape s, const trend *t) {
    return t->result == (s.step > 0 ? TREND_SLOWER : TREND_FASTER) && t->step_count == 1 &&
           is_near(t->steps->at, s.step_at) && fabs(t->steps->change - log1p(s.step)) < 0.05;
}

static bool has_the_drift(shape s, const trend *t) {
    return t->result == TREND_SLOWER && !t->step_count && fabs(t->drift - log1p(s.drift)) < 0.06;
}

static bool ends_slower(shape s, const trend *t) {
    (void)s;
    return t->result == TREND_SLOWER && (t->step_count || t->drift);
}

static bool comes_back(shape s, const trend *t) {
    return t->result == TREND_SAME && t->step_count == 2 && is_near(t->steps[0].at, s.step_at) &&
           is_near(t->steps[1].at, s.step_end);
}

/* In each trial, all of `series` must pass. */
static void assert_rate(const char *title, shape s, check *passes, int series, int least) {
    int passed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        bool all = true;
        for (int i = 0; i < series; i++) {
            trend t = simulate(s);
            all &= passes(s, &t);
            trend_free(&t);
        }
        passed += all;
    }
    printf("%s: right in %d of %d\n", title, passed, TRIALS);
    assert_in_range(passed, least, TRIALS);
}

static void flat_histories_have_no_finding(void **state) {
    (void)state;
    assert_rate("flat", (shape){.runs = RUNS, .noise = 0.02}, is_quiet, BENCHMARKS, 980);
    assert_rate("flat, 10% noise", (shape){.runs = RUNS, .noise = 0.1}, is_quiet, BENCHMARKS, 980);
    assert_rate("flat, 8 runs", (shape){.runs = 8, .noise = 0.02}, is_quiet, BENCHMARKS, 980);
    assert_rate("flat, outliers", (shape){.runs = RUNS, .noise = 0.02, .wild_share = 0.025},
                is_quiet, BENCHMARKS, 980);
}

static void steps_are_placed(void **state) {
    (void)state;
    shape s = {.runs = RUNS, .noise = 0.02, .step = 0.1, .step_at = 5};
    assert_rate("step after 5", s, has_the_step, 1, 950);
    s.step_at = RUNS - 5;
    assert_rate("step before the last 5", s, has_the_step, 1, 950);
    s.step_at = RUNS / 2;
    assert_rate("step in the middle", s, has_the_step, 1, 950);
    s.wild_share = 0.025;
    assert_rate("step among outliers", s, has_the_step, 1, 950);
    s.step = -0.1;
    assert_rate("speed-up", s, has_the_step, 1, 950);
    assert_rate("step in 10 runs", (shape){.runs = 10, .noise = 0.02, .step = 0.1, .step_at = 5},
                has_the_step, 1, 200);
    s = (shape){.runs = RUNS, .noise = 0.02, .step = 0.2, .step_at = 12, .step_end = 20};
    assert_rate("step that is undone", s, comes_back, 1, 950);
}

static void drift_is_found(void **state) {
    (void)state;
    shape s = {.runs = RUNS, .noise = 0.02, .drift = 0.2};
    assert_rate("drift", s, has_the_drift, 1, 950);
    s.drift_from = 25;
    assert_rate("late drift", s, has_the_drift, 1, 950);
    assert_rate("2% a run, 13 runs", (shape){.runs = 13, .noise = 0.02, .drift = 0.27}, ends_slower,
                1, 950);
}

static void exact_series_give_exact_answers(void **state) {
    (void)state;
    trend t = simulate((shape){.runs = RUNS, .step = 0.5, .step_at = 17, .drift = 0.2});
    assert_int_equal(t.step_count, 1);
    assert_int_equal(t.steps->at, 17);
    assert_float_equal(t.change, log(1.5 * 1.2), 1e-6);
    assert_float_equal(t.steps->change + t.drift, t.change, 1e-6);
    trend_free(&t);
    t = simulate((shape){.runs = 13, .drift = 0.27});
    assert_float_equal(t.drift, log(1.27), 1e-6);
    trend_free(&t);
    const shape small = {.runs = RUNS, .step = 0.02, .step_at = 20};
    t = simulate(small);
    assert_true(is_quiet(small, &t));
    trend_free(&t);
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
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_histories_have_no_finding), cmocka_unit_test(steps_are_placed),
        cmocka_unit_test(drift_is_found), cmocka_unit_test(exact_series_give_exact_answers),
        cmocka_unit_test(dates_of_all_versions_are_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
