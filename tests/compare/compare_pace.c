/* What the runs of a program's benchmark show: their lengths, their times, and their company. */
#include <math.h>

#include "gate/programs/bursts.h"
#include "gate/programs/joint_record.h"
#include "tests/test.h"

static void long_runs_fit_their_time(void **state) {
    (void)state;
    const pace cheap = {10, 4e4, 1e6, 0, 1}, usual = {1e5, 4, 1e6, 0, 1},
               costly = {1e8, 1, 1e8, 0, 1};
    const pace mostly_paused = {10, 4e4, 4e8, 0, 1}, long_already = {10, 1e8, 1e9, 0, 1};
    double lengths[5];
    plan_long_runs((pace[]){cheap, usual, costly, mostly_paused, long_already}, 5, 6e9, 6e9,
                   lengths);
    assert_true(lengths[0] > 1e7 && lengths[1] > 400 * usual.call_ns);
    assert_true(lengths[2] > 3e8 && lengths[0] + lengths[1] + lengths[2] < 3e9 / 1.65);
    assert_true(lengths[3] < 6e9 / 1000 && lengths[4] == 0);

    pace twins[] = {{1e6, 1, 1e6, 0, 1}, {1e6, 1, 1e6, 0, 1}};
    plan_long_runs(twins, 2, 2e9, 6e9, lengths);
    assert_true(lengths[0] < 400e6);
    twins[0].cpus = twins[1].cpus = 2;
    plan_long_runs(twins, 2, 2e9, 6e9, lengths);
    assert_true(lengths[0] > 400e6 && lengths[1] > 400e6);

    pace set_up = {1e6, 1, 30e6, 0, 1};
    assert_true(probe_length(usual, 6e9) == 0);
    const double probed = probe_length(set_up, 6e9);
    assert_true(probed > 1e7);
    set_up.stretch = stretch_of(probed, 1.65 * probed + 3 * 29e6);
    plan_long_runs(&set_up, 1, 3e9, 6e9, lengths);
    assert_true(lengths[0] > 400 * set_up.call_ns);
    assert_true(corrected_length(1e8, 420) > 1.4e8);
    assert_true(corrected_length(1e8, 80) == 1e8 && corrected_length(1e8, 630) == 1e8);
}

static void sleep_counts_and_waiting_for_a_cpu_does_not(void **state) {
    (void)state;
    benchmark_result r = {.name = "flush", .ns.mean = 200, .cpu_ns = 100, .calls = 1000};
    assert_true(time_without_waiting(&r, (footprint){0}) == 100);
    assert_true(time_without_waiting(&r, (footprint){.asleep_ns = 15e3, .others_ns = 5e3}) == 120);
    assert_true(time_without_waiting(&r, (footprint){.asleep_ns = 1e9}) == 200);
    const footprint dozed_untimed = {.running_ns = 2e5, .waiting_ns = 2e5, .asleep_ns = 1e9};
    assert_true(time_without_waiting(&r, dozed_untimed) == 100);
    r.ns.mean = 250;
    assert_true(time_without_waiting(&r, dozed_untimed) == 150);
    const footprint helped = {.running_ns = 1e5, .waiting_ns = 15e4, .others_ns = 15e4};
    assert_true(time_without_waiting(&r, helped) == 250);
    r.name = "flush/manual_time";
    assert_true(time_without_waiting(&r, (footprint){0}) == 250);
}

static void a_wait_in_the_first_call_cuts_a_repetition_short(void **state) {
    (void)state;
    const benchmark_result r = {.name = "add", .ns.mean = 3e6, .cpu_ns = 2e3, .calls = 1};
    assert_true(was_cut_short(&r, (footprint){0}));
    assert_false(was_cut_short(&r, (footprint){.asleep_ns = 3e6}));
}

static void sides_that_sleep_differently_are_not_compared_jointly(void **state) {
    (void)state;
    const footprint dozing = {.running_ns = 30e6, .asleep_ns = 1.5e6};
    assert_true(are_alike_in_company(dozing, (footprint){.running_ns = 40e6, .asleep_ns = 1.6e6}));
    assert_false(are_alike_in_company(dozing, (footprint){.running_ns = 30e6}));
    assert_false(are_alike_in_company((footprint){0}, (footprint){.others_ns = 1e6}));
}

static void only_a_side_that_alone_gains_from_company_is_flattered(void **state) {
    (void)state;
    const observation spinning = {.base_ns = 100, .head = log(2)}, equal = {.base_ns = 100};
    assert_int_equal(flattered_side(&spinning, &equal), HEAD);
    assert_int_equal(flattered_side(&(observation){.base_ns = 200, .head = -log(2)}, &equal), BASE);
    assert_int_equal(flattered_side(&equal, &(observation){.base_ns = 60}), CONTROL);
    assert_int_equal(flattered_side(&equal, &spinning), CONTROL); /* as with bursts */
    const observation costly = {.base_ns = 22e6, .head = 0.07},
                      cheap = {.base_ns = 100, .head = 0.07};
    assert_int_equal(flattered_side(&costly, &(observation){.base_ns = 22e6, .head = 0.035}), HEAD);
    assert_int_equal(flattered_side(&cheap, &(observation){.base_ns = 100, .head = 0.035}),
                     CONTROL);
}

/* The round that closes the record, if they go by turns to either side of the change; or 0. */
static size_t closing_round(joint_record r, double call_ns, bool is_long, double change,
                            double swing) {
    while (!r.is_closed && r.rounds < 40) {
        const observation seen = {.base_ns = call_ns,
                                  .head = change + (r.rounds % 2 ? swing : -swing)};
        joint_record_add(&r, &seen, is_long, 0.03);
    }
    return r.is_closed ? r.rounds : 0;
}

static void a_slowdown_that_may_be_half_of_a_spin_ends_company(void **state) {
    (void)state;
    const joint_record fresh = {0};
    assert_int_equal(closing_round(fresh, 20e6, false, 0.025, 0.002), 4);
    assert_int_equal(closing_round(fresh, 100, true, 0.025, 0.002), 4);
    assert_int_equal(closing_round(fresh, 100, false, 0.025, 0.002), 0);
    assert_int_equal(closing_round(fresh, 20e6, false, 0.01, 0.002), 0);
    assert_int_equal(closing_round(fresh, 20e6, false, 0.04, 0.002), 0);
}

static void noise_ends_company_only_where_rounds_apart_tell_more(void **state) {
    (void)state;
    const observation apart = {.cost_ns = 10e6}, joint = {.cost_ns = 80e6};
    const joint_record calm = {.tolerable_noise = break_even_noise(0.02, &apart, &joint, 2)},
                       stormy = {.tolerable_noise = break_even_noise(0.2, &apart, &joint, 2)};
    assert_int_equal(closing_round(calm, 100, false, 0, 0.05), 4);
    assert_int_equal(closing_round(calm, 100, false, 0.5, 0.1), 0);
    assert_int_equal(closing_round(calm, 100, false, 0, 0.01), 0);
    assert_int_equal(closing_round(stormy, 100, false, 0, 0.05), 0);
    assert_int_equal(closing_round((joint_record){0}, 100, false, 0, 0.5), 0);

    joint_record once_wild = calm;
    joint_record_add(&once_wild, &(observation){.head = 0.5}, false, 0.03);
    assert_int_equal(closing_round(once_wild, 100, false, 0, 0.005), 0);
}

static void a_row_out_of_company_has_long_runs_of_the_joint_length(void **state) {
    (void)state;
    assert_true(cover_joint_length(&(joint_record){.is_closed = true}, 0) == JOINT_NS);
    joint_record covered = {.tolerable_noise = 0.01}, uncovered = covered;
    assert_true(cover_joint_length(&covered, 2 * JOINT_NS) == 2 * JOINT_NS);
    assert_true(cover_joint_length(&uncovered, 0) == 0);
    assert_int_equal(closing_round(covered, 100, false, 0, 0.05), 4);
    assert_int_equal(closing_round(uncovered, 100, false, 0, 0.05), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_side_that_alone_gains_from_company_is_flattered),
        cmocka_unit_test(a_wait_in_the_first_call_cuts_a_repetition_short),
        cmocka_unit_test(sides_that_sleep_differently_are_not_compared_jointly),
        cmocka_unit_test(long_runs_fit_their_time),
        cmocka_unit_test(sleep_counts_and_waiting_for_a_cpu_does_not),
        cmocka_unit_test(a_slowdown_that_may_be_half_of_a_spin_ends_company),
        cmocka_unit_test(a_row_out_of_company_has_long_runs_of_the_joint_length),
        cmocka_unit_test(noise_ends_company_only_where_rounds_apart_tell_more)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
