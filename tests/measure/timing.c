/* The statistics, the shim, sampling and benchmark inputs. */
#include <math.h>
#include <time.h>

#include "cells/arrays.h"
#include "measure/machine/machine.h"
#include "measure/sampling.h"
#include "measure/stats.h"
#include "tests/tuner/support.h"

static void statistics(void **state) {
    (void)state;
    const double x[] = {8, 1, 4, 2}, y[] = {1, 1, 8, 1};
    assert_true(stats_median(x, 4) == 3 && stats_median(x, 3) == 4 && stats_min(x, 4) == 1);
    assert_true(stats_quantile(x, 4, 0.25) == 1.75 && stats_quantile(x, 4, 1) == 8);
    assert_true(stats_mean(x, 4) == 3.75 && stats_ratio_quantile(x, y, 4, 0.5) == 1.5);
    assert_float_equal(stats_geometric_mean(x, 4), sqrt(8), 1e-6);
    assert_float_equal(stats_deviation(x, 4), sqrt(28.75 / 3), 1e-6);
    assert_true(stats_deviation(x, 1) == 0 && isnan(stats_median(x, 0)) && isnan(stats_mean(x, 0)));
}

typedef struct {
    double ns;
    size_t prepared, iterations;
} work;

enum { REMEMBERED = 64 };
static const work *order_run[REMEMBERED];
static size_t runs;

static void prepare(void *state) { ((work *)state)->prepared++; }

static double pretend(void *state, size_t iterations) {
    work *w = state;
    order_run[runs++ % REMEMBERED] = w;
    w->iterations += iterations;
    return w->ns * (double)iterations;
}

static void samples_are_interleaved_and_find_their_job(void **state) {
    (void)state;
    enum { JOBS = 3, ROUNDS = 20 };
    work works[JOBS] = {{.ns = 10}, {.ns = 200}, {.ns = 3e6}};
    shim_job jobs[JOBS];
    for (size_t j = 0; j < JOBS; j++)
        jobs[j] = (shim_job){
            .run_timed = pretend, .prepare = prepare, .state = &works[j], .iterations = j + 5};
    double ns[JOBS][ROUNDS];
    sampling_interleave(jobs, JOBS, ROUNDS, &(random_source){1}, &ns[0][0]);
    for (size_t j = 0; j < JOBS; j++) {
        size_t times_first = 0;
        for (size_t round = 0; round < ROUNDS; round++) {
            const work *const *ran = &order_run[round * JOBS], *w = &works[j];
            assert_true(ran[0] == w || ran[1] == w || ran[2] == w);
            times_first += ran[0] == w;
            assert_float_equal(ns[j][round] / w->ns, 1, 1e-6);
        }
        assert_in_range(times_first, 1, ROUNDS - 1);
        assert_int_equal(works[j].prepared, ROUNDS);
        assert_int_equal(works[j].iterations, ROUNDS * (j + 5));
    }
    for (size_t j = 0; j < JOBS; j++)
        sampling_calibrate(&jobs[j], 30e3);
    assert_in_range(jobs[0].iterations, 3000, 3001);
    assert_int_equal(jobs[2].iterations, 1);
}

static void spin(void *state, size_t iterations) {
    (void)state;
    for (const double end = shim_now() + 1e4 * (double)iterations; shim_now() < end;)
        continue;
}

static void the_clock_counts_nanoseconds(void **state) {
    (void)state;
    double ns;
    const double start = shim_now();
    assert_true(shim_run(&(shim_job){.run = spin, .iterations = 100}, &(size_t){0}, 1, &ns));
    assert_true(ns > 0.99e4 && ns * 100 < 1.01 * (shim_now() - start));
}

static void compute_for_40_ms(void *state, size_t iterations) {
    (void)state, (void)iterations;
    for (const clock_t end = clock() + CLOCKS_PER_SEC / 25; clock() < end;)
        continue;
}

static void also_sleep(void *state, size_t iterations) {
    compute_for_40_ms(state, iterations);
    usleep(40000);
}

static void a_neighbour_on_our_cpu_does_not_count(void **state) {
    (void)state;
    machine_pin(this_machine(), true);
    const pid_t neighbour = start_busy_loop();
    const shim_job jobs[] = {{.run = compute_for_40_ms, .iterations = 1, .one_thread = true},
                             {.run = also_sleep, .iterations = 1, .one_thread = true}};
    double ns[4];
    const bool complete = shim_run(jobs, (size_t[]){0, 0, 0, 1}, 4, ns);
    stop_busy_loop(neighbour);
    assert_true(complete);
    assert_in_range(stats_min(ns, 3), 39e6, 55e6);
    assert_true(ns[3] > 79e6);
}

static void inputs_are_realistic(void **state) {
    (void)state;
    enum { N = 100000 };
    bench_arrays w = {0};
    assert_ok(arrays_prepare(&w, ELT_OP_COS_BACKWARD, ELT_F32, N));
    const float *a = w.x.in[0], *b = w.x.in[1];
    size_t negative = 0, equal = 0;
    for (size_t i = 0; i < N; i++) {
        assert_true(a[i] != 0 && fabsf(a[i]) <= 10 && b[i] != 0);
        negative += a[i] < 0;
        equal += a[i] == b[i];
    }
    assert_in_range(negative, 0.48 * N, 0.52 * N);
    assert_int_equal(equal, 0);
    assert_int_equal(arrays_element_bytes(ELT_OP_ABS, ELT_C128), 24);
    assert_fails(arrays_prepare(&w, ELT_OP_SIN, ELT_F32, SIZE_MAX), ELT_ERROR_MEMORY, "do not fit");
    arrays_free(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(statistics),
                                       cmocka_unit_test(samples_are_interleaved_and_find_their_job),
                                       cmocka_unit_test(the_clock_counts_nanoseconds),
                                       cmocka_unit_test(a_neighbour_on_our_cpu_does_not_count),
                                       cmocka_unit_test(inputs_are_realistic)};
    return elt_init() || cmocka_run_group_tests(tests, NULL, NULL);
}
