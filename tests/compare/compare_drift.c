/* Verdicts on separate runs of a suite, on simulated machines. */
#include <stdio.h>
#include <stdlib.h>

#include "gate/results/unpaired.h"
#include "tests/compare/noise.h"
#include "tests/test.h"

enum { BENCHMARKS = 20, TRIALS = 40 };

typedef struct {
    size_t repetitions;
    double noise;
    double switching;  /* the chance that a repetition changes between full speed and 60% of it */
    double waiting;    /* the head's real time over its CPU time, less 1 */
    double all, first; /* the head's slowdown of every benchmark, and of one more */
} scenario;

static random_source source = {1};

static result_file simulate(scenario s, bool is_head) {
    char *text;
    size_t length;
    FILE *to = open_memstream(&text, &length);
    bool slow = s.switching > 0 && random_below(&source, 2);
    for (size_t i = 0; i < BENCHMARKS * s.repetitions; i++) {
        const size_t benchmark = i / s.repetitions;
        slow ^= random_between(&source, 0, 1) < s.switching;
        double ns = 100 * exp(normal_noise(&source, s.noise)) / (slow ? 0.6 : 1);
        ns *= is_head ? (1 + s.all) * (benchmark ? 1 : 1 + s.first) : 1;
        fprintf(to, "%s{\"name\": \"%zu\", \"cpu_time\": %f, \"real_time\": %f}",
                i ? "," : "{\"benchmarks\": [", benchmark, ns, ns * (1 + is_head * s.waiting));
    }
    fputs("]}", to);
    fclose(to);
    result_file file;
    assert_int_equal(result_file_parse(text, length, "real_time", &file), ELT_OK);
    free(text);
    return file;
}

static bool any_name(const char *name, const void *state) {
    (void)name, (void)state;
    return true;
}

static void assert_mostly(gate wanted, scenario s) {
    int right = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        result_file base = simulate(s, false), head = simulate(s, true);
        comparison c = {.threshold = log1p(0.03)};
        compare_results(&base, &head, &(unpaired_options){.filter.wanted = any_name}, &c);
        right += comparison_gate(&c) == wanted;
        comparison_free(&c);
        result_file_free(&base);
        result_file_free(&head);
    }
    assert_in_range(right, TRIALS * 19 / 20, TRIALS);
}

static void a_steady_machine_shows_small_slowdowns(void **state) {
    (void)state;
    assert_mostly(GATE_PASSED, (scenario){10, .noise = 0.01});
    assert_mostly(GATE_FAILED, (scenario){10, .noise = 0.01, .first = 0.1});
    assert_mostly(GATE_FAILED, (scenario){10, .noise = 0.02, .first = 0.3});
    assert_mostly(GATE_FAILED, (scenario){1, .noise = 0.01, .first = 0.5});
}

static void a_whole_suite_may_drift_but_not_far(void **state) {
    (void)state;
    assert_mostly(GATE_INCONCLUSIVE, (scenario){10, .noise = 0.005, .all = 0.15});
    assert_mostly(GATE_FAILED, (scenario){10, .noise = 0.005, .all = 0.3});
}

static void a_machine_with_two_speeds_explains_up_to_double(void **state) {
    (void)state;
    assert_mostly(GATE_INCONCLUSIVE,
                  (scenario){10, .noise = 0.005, .switching = 0.03, .first = 0.05});
    assert_mostly(GATE_FAILED, (scenario){10, .noise = 0.005, .switching = 0.03, .all = 2});
}

static void waiting_for_a_cpu_is_no_slowdown(void **state) {
    (void)state;
    assert_mostly(GATE_INCONCLUSIVE, (scenario){10, .noise = 0.005, .waiting = 2});
    assert_mostly(GATE_FAILED, (scenario){10, .noise = 0.005, .waiting = 2, .first = 0.5});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_machine_shows_small_slowdowns),
        cmocka_unit_test(a_whole_suite_may_drift_but_not_far),
        cmocka_unit_test(a_machine_with_two_speeds_explains_up_to_double),
        cmocka_unit_test(waiting_for_a_cpu_is_no_slowdown)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
