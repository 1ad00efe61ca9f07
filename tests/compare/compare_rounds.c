/* The whole paired experiment, on a simulated machine whose budget is 1. */
#include <stdio.h>

#include "gate/verdict/rounds.h"
#include "measure/stats.h"
#include "tests/compare/noise.h"
#include "tests/test.h"

enum { ROWS = 100, RUNS = 40, ODD_ROW = 17 };

typedef struct {
    double noise;          /* of a round; one in ten is five times as wild */
    double sharing;        /* the chance that a process waits, and takes five times as long */
    double slowdown, bias; /* of the odd row's head, and of its control */
    double kin_noise;      /* that is reported for the odd row */
    double rounds;         /* that the budget has for each row; 30 if it is 0 */
    size_t steps, failing_step;
    bool is_optional, is_joint, is_conceded;
} machine;

static random_source source = {1};
static double clock_ns;
static reading readings[ROWS];

static double now(void) { return clock_ns; }

static double wobble(const machine *m) {
    const double waiting = random_between(&source, 0, 1) < m->sharing ? log(5) : 0;
    return waiting +
           normal_noise(&source, (random_below(&source, 20) ? 1 : 5) * m->noise / M_SQRT2);
}

static bool observe(void *state, observation *seen, size_t count) {
    machine *m = state;
    for (observation *each = seen; each < seen + count; each++) {
        const double odd = each->row == ODD_ROW, base = wobble(m);
        each->base_ns = 100;
        each->is_joint = m->is_joint;
        each->head = wobble(m) - base + odd * log1p(m->slowdown);
        each->kin_noise = odd * m->kin_noise;
        if (each->wants_control)
            each->control = wobble(m) - base + odd * log1p(m->bias);
    }
    clock_ns += 1e9 * (double)count / ROWS / (m->rounds ? m->rounds : 30);
    return ++m->steps != m->failing_step;
}

static bool run(machine m) {
    clock_ns = 0;
    experiment *e = experiment_new(
        (observer){observe, now, &m, m.is_optional ? 1 : 4, m.is_optional}, ROWS, log1p(0.03));
    experiment_concede(e, ODD_ROW, m.is_conceded);
    const bool ok = experiment_run(e, 1e9, 0);
    for (size_t row = 0; row < ROWS; row++)
        readings[row] = experiment_read(e, row);
    experiment_free(e);
    return ok;
}

/* Of RUNS experiments. */
typedef struct {
    int caught, false_alarms, inconclusive;
} tally;

static tally run_many(machine m) {
    tally t = {0, 0, 0};
    for (int i = 0; i < RUNS; i++) {
        assert_true(run(m));
        bool is_unsure = false;
        for (size_t row = 0; row < ROWS; row++) {
            is_unsure |= readings[row].judged == JUDGED_UNSURE;
            if (readings[row].judged == JUDGED_SLOWER)
                ++*(row == ODD_ROW && m.slowdown > 0 ? &t.caught : &t.false_alarms);
        }
        t.inconclusive += is_unsure;
    }
    printf("noise %g, sharing %g, slowdown %g: %d caught, %d false alarms, %d inconclusive\n",
           m.noise, m.sharing, m.slowdown, t.caught, t.false_alarms, t.inconclusive);
    return t;
}

static void equal_sides_pass_and_early_if_it_is_calm(void **state) {
    (void)state;
    const tally t = run_many((machine){.noise = 0.03, .rounds = 12});
    assert_int_equal(t.false_alarms, 0);
    assert_in_range(t.inconclusive, 0, 2);
    assert_true(run((machine){.noise = 0.005}));
    assert_true(clock_ns < 0.25e9);
}

static void no_kind_of_noise_fails_equal_sides(void **state) {
    (void)state;
    assert_in_range(run_many((machine){.noise = 0.2, .rounds = 12}).false_alarms, 0, 1);
    const tally t = run_many((machine){.noise = 0.001, .sharing = 0.4, .rounds = 6});
    assert_in_range(t.false_alarms, 0, 1);
    assert_int_equal(t.inconclusive, RUNS);
}

static void the_budget_is_used_while_anything_is_unsure(void **state) {
    (void)state;
    assert_true(run((machine){.noise = 0.2}));
    assert_true(clock_ns > 0.99e9 && clock_ns < 1.05e9);
}

static void a_small_slowdown_is_caught_and_a_smaller_one_passes(void **state) {
    (void)state;
    const tally t = run_many((machine){.noise = 0.03, .slowdown = 0.05, .rounds = 12});
    assert_in_range(t.caught, RUNS * 9 / 10, RUNS);
    assert_int_equal(t.false_alarms, 0);
    assert_int_equal(run_many((machine){.noise = 0.015, .slowdown = 0.015}).caught, 0);
}

static void what_is_called_visible_is_caught(void **state) {
    (void)state;
    machine m = {.noise = 0.08, .rounds = 12};
    assert_true(run(m));
    double visible[ROWS];
    for (size_t row = 0; row < ROWS; row++)
        visible[row] = readings[row].visible;
    m.slowdown = expm1(stats_median(visible, ROWS));
    assert_true(m.slowdown > 0.05 && m.slowdown < 0.2);
    assert_in_range(run_many(m).caught, RUNS * 9 / 10, RUNS);
}

static void a_clear_suspect_is_judged_even_without_time(void **state) {
    (void)state;
    assert_true(run((machine){.noise = 0.001, .slowdown = 1, .rounds = 0.1}));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_SLOWER);
    assert_int_equal(readings[0].rounds, 3);
}

static void one_joint_round_will_do_and_a_clear_suspect_gets_more(void **state) {
    (void)state;
    machine m = {.noise = 0.001, .slowdown = 1, .rounds = 0.1, .is_joint = true};
    assert_true(run(m));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_SLOWER);
    assert_int_equal(readings[0].rounds, 1);
    assert_int_equal(readings[0].judged, JUDGED_SAME);

    m.slowdown = -0.2;
    assert_true(run(m));
    assert_int_equal(readings[ODD_ROW].rounds, 3);

    m.slowdown = 1;
    m.is_optional = true;
    m.rounds = 1.03;
    assert_true(run(m));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_SLOWER);
}

static void an_optional_experiment_keeps_to_its_time(void **state) {
    (void)state;
    assert_true(run((machine){.noise = 0.001, .rounds = 0.5, .is_optional = true}));
    assert_true(clock_ns < 1.1e9);
    assert_int_equal(readings[ROWS - 1].rounds, 0);
    const machine m = {.noise = 0.03, .slowdown = 0.2, .rounds = 1.5, .is_optional = true};
    assert_in_range(run_many(m).caught, RUNS * 9 / 10, RUNS);
}

static void a_conceded_row_gets_rounds_only_to_clear_it(void **state) {
    (void)state;
    assert_true(
        run((machine){.noise = 0.002, .slowdown = 0.2, .is_optional = true, .is_conceded = true}));
    assert_int_equal(readings[ODD_ROW].rounds, 1);
    assert_true(run((machine){.noise = 0.002, .is_optional = true, .is_conceded = true}));
    assert_true(readings[ODD_ROW].is_cleared);
}

static void a_biased_control_makes_a_slowdown_unsure(void **state) {
    (void)state;
    assert_true(run((machine){.noise = 0.002, .slowdown = 0.06, .bias = 0.06}));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_UNSURE);
    assert_true(readings[ODD_ROW].control_differs);
    assert_true(run((machine){.noise = 0.002, .slowdown = 0.5, .bias = 0.06}));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_SLOWER);
}

static void a_speed_up_is_no_finding(void **state) {
    (void)state;
    assert_true(run((machine){.noise = 0.01, .slowdown = -0.2}));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_FASTER);

    machine hurried = {.noise = 0.002, .slowdown = -0.05, .rounds = 0.1};
    assert_true(run(hurried));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_SAME);
    hurried.slowdown = -0.2;
    assert_true(run(hurried));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_FASTER);
}

static void a_failed_observation_ends_the_experiment(void **state) {
    (void)state;
    assert_false(run((machine){.noise = 0.01, .failing_step = 2}));
    assert_int_equal(readings[0].rounds, 1);
}

static void a_row_is_as_noisy_as_its_kin_until_it_shows_otherwise(void **state) {
    (void)state;
    machine m = {.noise = 0.006, .kin_noise = 0.03, .rounds = 1, .is_joint = true};
    assert_true(run(m));
    assert_true(readings[ODD_ROW].visible > 0.1 && readings[0].visible < 0.06);
    m.rounds = 1.5;
    assert_true(run(m));
    assert_true(readings[ODD_ROW].is_cleared);
}

static void a_fresh_start_forgets_the_estimate_but_not_the_bets(void **state) {
    (void)state;
    evidence e = {0};
    for (int i = 0; i < 6; i++)
        evidence_add(&e, &(observation){.head = -0.1, .control = 0.1}, 0, 0.03);
    const double odds = evidence_odds(&e);
    evidence_add(&e, &(observation){.starts_afresh = true, .head = 0.2, .control = NAN}, 0, 0.03);
    assert_true(e.rounds == 1 && e.control_rounds == 0 && e.change.change == 0.2);
    assert_true(odds < 0.1 && evidence_odds(&e) == odds);
    evidence_free(&e);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_sides_pass_and_early_if_it_is_calm),
        cmocka_unit_test(no_kind_of_noise_fails_equal_sides),
        cmocka_unit_test(the_budget_is_used_while_anything_is_unsure),
        cmocka_unit_test(a_small_slowdown_is_caught_and_a_smaller_one_passes),
        cmocka_unit_test(what_is_called_visible_is_caught),
        cmocka_unit_test(a_clear_suspect_is_judged_even_without_time),
        cmocka_unit_test(one_joint_round_will_do_and_a_clear_suspect_gets_more),
        cmocka_unit_test(an_optional_experiment_keeps_to_its_time),
        cmocka_unit_test(a_conceded_row_gets_rounds_only_to_clear_it),
        cmocka_unit_test(a_biased_control_makes_a_slowdown_unsure),
        cmocka_unit_test(a_speed_up_is_no_finding),
        cmocka_unit_test(a_failed_observation_ends_the_experiment),
        cmocka_unit_test(a_row_is_as_noisy_as_its_kin_until_it_shows_otherwise),
        cmocka_unit_test(a_fresh_start_forgets_the_estimate_but_not_the_bets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
