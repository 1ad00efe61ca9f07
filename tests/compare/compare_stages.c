/* The whole paired experiment, on a simulated machine. */
#include "gate/verdict/stages.h"
#include "measure/stats.h"
#include "tests/compare/noise.h"
#include "tests/test.h"

enum { ROWS = 300, RUNS = 40, ODD_ROW = 17 };

typedef struct {
    double noise;               /* between processes; one draw in ten is five times as wild */
    double slowdown, bias;      /* of the odd row's head, and of its control */
    double cost_per_row, spent; /* in each process, as shares of the budget */
    size_t processes, failing_process;
    bool narrowing;
    random_source random;
} machine;

static double wobble(machine *m) {
    return normal_noise(&m->random, random_below(&m->random, 10) ? m->noise : 5 * m->noise);
}

static bool observe(void *state, const size_t *rows, size_t count, size_t rounds,
                    observation *seen) {
    (void)rounds;
    machine *m = state;
    for (size_t i = 0; i < count; i++) {
        const double odd = rows[i] == ODD_ROW;
        seen[i].base_ns = 100;
        seen[i].head = wobble(m) + odd * log1p(m->slowdown);
        seen[i].control = wobble(m) + odd * log1p(m->bias);
    }
    m->spent += (double)count * m->cost_per_row;
    return ++m->processes != m->failing_process;
}

static const machine *simulated;

static double budget_spent(void) { return simulated->spent; }

static reading readings[ROWS];

static bool run(machine *m) {
    simulated = m;
    m->processes = 0;
    m->spent = 0;
    return (m->narrowing ? stages_run_narrowing : stages_run)(
        &(observer){observe, budget_spent, m, .deadline = 1}, ROWS, log1p(0.03), readings);
}

typedef struct {
    int caught, false_alarms;
} tally;

static tally run_many(machine m) {
    tally t = {0, 0};
    for (int i = 0; i < RUNS; i++) {
        assert_true(run(&m));
        for (size_t row = 0; row < ROWS; row++)
            if (readings[row].judged == JUDGED_SLOWER)
                ++*(row == ODD_ROW && m.slowdown > 0 ? &t.caught : &t.false_alarms);
    }
    return t;
}

static void identical_builds_pass(void **state) {
    (void)state;
    assert_int_equal(run_many((machine){.noise = 0.01}).false_alarms, 0);
    assert_in_range(run_many((machine){.noise = 0.1}).false_alarms, 0, 1);
}

static void a_small_slowdown_is_caught_and_a_smaller_one_passes(void **state) {
    (void)state;
    const tally t = run_many((machine){.noise = 0.015, .slowdown = 0.05});
    assert_in_range(t.caught, RUNS - 1, RUNS);
    assert_int_equal(t.false_alarms, 0);
    assert_int_equal(run_many((machine){.noise = 0.015, .slowdown = 0.015}).caught, 0);
}

static void what_is_called_visible_is_caught(void **state) {
    (void)state;
    machine m = {.noise = 0.08};
    assert_true(run(&m));
    double visible[ROWS];
    for (size_t row = 0; row < ROWS; row++)
        visible[row] = readings[row].visible;
    m.slowdown = expm1(stats_median(visible, ROWS));
    assert_true(m.slowdown > 0.05);
    assert_in_range(run_many(m).caught, RUNS * 9 / 10, RUNS);
}

static void suspects_are_measured_again_even_without_time(void **state) {
    (void)state;
    machine m = {.noise = 0.001, .slowdown = 1, .cost_per_row = 1};
    assert_true(run(&m));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_SLOWER);
    assert_int_equal(readings[ODD_ROW].stages, 2);
    assert_int_equal(readings[0].stages, 1);
    assert_int_equal(m.processes, 10);
}

static void a_tight_budget_goes_to_the_likeliest_suspects(void **state) {
    (void)state;
    const tally t = run_many((machine){.noise = 0.02, .slowdown = 0.08, .cost_per_row = 2.5e-4});
    assert_in_range(t.caught, RUNS - 1, RUNS);
    assert_int_equal(t.false_alarms, 0);
}

static void narrowing_leaves_the_last_stage_to_few(void **state) {
    (void)state;
    const tally t = run_many((machine){.noise = 0.04, .slowdown = 0.07, .narrowing = true});
    assert_in_range(t.caught, RUNS - 2, RUNS);
    assert_int_equal(t.false_alarms, 0);
    size_t to_the_end = 0;
    for (size_t row = 0; row < ROWS; row++)
        to_the_end += readings[row].stages == 4;
    assert_in_range(to_the_end, 1, ROWS / 8);
    assert_in_range(run_many((machine){.noise = 0.1, .narrowing = true}).false_alarms, 0, 1);
}

static void a_biased_control_makes_a_slowdown_unsure(void **state) {
    (void)state;
    assert_true(run(&(machine){.noise = 0.002, .slowdown = 0.06, .bias = 0.06}));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_UNSURE);
    assert_true(readings[ODD_ROW].control_differs);
    assert_true(run(&(machine){.noise = 0.002, .slowdown = 0.5, .bias = 0.06}));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_SLOWER);
}

static void a_speed_up_is_no_finding(void **state) {
    (void)state;
    assert_true(run(&(machine){.noise = 0.01, .slowdown = -0.2}));
    assert_int_equal(readings[ODD_ROW].judged, JUDGED_FASTER);
}

static void a_failed_process_ends_the_experiment(void **state) {
    (void)state;
    machine m = {.noise = 0.01, .failing_process = 3};
    assert_false(run(&m));
    assert_int_equal(m.processes, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identical_builds_pass),
        cmocka_unit_test(a_small_slowdown_is_caught_and_a_smaller_one_passes),
        cmocka_unit_test(what_is_called_visible_is_caught),
        cmocka_unit_test(suspects_are_measured_again_even_without_time),
        cmocka_unit_test(a_tight_budget_goes_to_the_likeliest_suspects),
        cmocka_unit_test(narrowing_leaves_the_last_stage_to_few),
        cmocka_unit_test(a_biased_control_makes_a_slowdown_unsure),
        cmocka_unit_test(a_speed_up_is_no_finding),
        cmocka_unit_test(a_failed_process_ends_the_experiment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
