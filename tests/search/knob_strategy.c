/* The strategy, on computed times. */
#include "tests/search/support.h"
#include "tuner/strategy/importance.h"
#include "tuner/strategy/strategy.h"

enum { SEEDS = 8 };

static knob_space space_of(size_t side) {
    knob_space space = {0};
    for (char name[] = "A"; *name <= 'D'; ++*name)
        add_range(&space.knobs, name, side);
    assert_fine(space_build(&space, WORDS("A != B")));
    return space;
}

/* It is 1 at best, and that at no power of two. A and B interact, and D does nothing. */
static double time_of(const knob_space *space, setting_id setting) {
    const double a = (double)knob_integer(space, 0, setting),
                 b = (double)knob_integer(space, 1, setting),
                 c = (double)knob_integer(space, 2, setting);
    return a == 2 ? OUTCOME_FAILED : 1 + fabs(a - 11) / 4 + fabs(a + b - 18) / 8 + fabs(c - 13) / 8;
}

/* Gives the least time on a single shape. */
static double search(search_strategy *strategy, const knob_space *space, size_t trials) {
    double best = INFINITY;
    for (suggestion next; trials-- && strategy_ask(strategy, &next, 1);) {
        const double time = time_of(space, next.setting);
        strategy_tell(strategy, next.setting, &time);
        best = fmin(best, time);
    }
    return best;
}

/* The larger space has more settings than a model is made from. */
static void every_setting_is_suggested_once(void **state) {
    (void)state;
    for (size_t kind = 0; kind < 4; kind++) {
        knob_space space = space_of(kind ? 3 : 5);
        const bool all_fail = kind == 1, is_exhaustive = kind == 2;
        if (kind == 3)
            space_keep_shard(&space, 1, 3);
        search_strategy *strategy = strategy_create(&space, 1, is_exhaustive ? space.count : 0, 1);
        SCOPED int *uses = allocate(space.count, sizeof *uses);
        strategy_tell(strategy, space.settings[0], &(double){OUTCOME_FAILED});
        uses[0]++;
        suggestion batch[7];
        for (size_t count; (count = strategy_ask(strategy, batch, COUNT_OF(batch)));)
            while (count--) {
                const setting_id setting = batch[count].setting;
                assert_true(space_has(&space, setting));
                assert_int_equal(uses[space_find(&space, setting)]++, 0);
                const double time = all_fail ? OUTCOME_FAILED : time_of(&space, setting);
                strategy_tell(strategy, setting, &time);
            }
        assert_int_equal(strategy_outcomes(strategy)->count, space.count);
        strategy_destroy(strategy);
        space_release(&space);
    }
}

static void a_resumed_search_goes_on_as_if_never_stopped(void **state) {
    (void)state;
    enum { TRIALS = 45 };
    knob_space space = space_of(16);
    search_strategy *whole = strategy_create(&space, 1, 0, 5);
    search(whole, &space, TRIALS);
    const outcome_list *all = strategy_outcomes(whole);
    for (size_t stop = 0; stop < TRIALS; stop += 9) {
        search_strategy *resumed = strategy_create(&space, 1, 0, 5);
        for (size_t i = 0; i < stop; i++)
            strategy_tell(resumed, all->settings[i], &all->times[i]);
        search(resumed, &space, TRIALS - stop);
        assert_memory_equal(strategy_outcomes(resumed)->settings, all->settings,
                            TRIALS * sizeof *all->settings);
        strategy_destroy(resumed);
    }
    strategy_destroy(whole);
    space_release(&space);
}

/* Told that every setting will be tried, the strategy takes them in random order. */
static void it_beats_ten_times_as_many_random_trials(void **state) {
    (void)state;
    knob_space space = space_of(16);
    double guided = 0, random = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        search_strategy *with_model = strategy_create(&space, 1, 0, seed);
        search_strategy *without = strategy_create(&space, 1, space.count, seed);
        guided += search(with_model, &space, 50) - 1;
        random += search(without, &space, 500) - 1;
        strategy_destroy(with_model);
        strategy_destroy(without);
    }
    assert_true(guided < random / 2);
    space_release(&space);
}

/* The second shape takes 100 times as long as the first, and is timed only twice. */
static void a_shape_learns_from_the_times_of_another(void **state) {
    (void)state;
    knob_space space = space_of(16);
    double sums[2] = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        search_strategy *strategy = strategy_create(&space, 2, 0, seed);
        size_t timed = 0;
        for (size_t trial = 0; trial < 50; trial++) {
            suggestion next;
            assert_int_equal(strategy_ask(strategy, &next, 1), 1);
            assert_int_equal(next.shape, trial % 2);
            const double time = time_of(&space, next.setting);
            const bool both = isfinite(time) && timed++ < 2;
            strategy_tell(strategy, next.setting,
                          (double[]){time, both ? 100 * time : OUTCOME_UNTIMED});
            if (trial >= 30)
                sums[next.shape] += fmin(time, 5) - 1;
        }
        strategy_destroy(strategy);
    }
    assert_true(sums[1] < 1.5 * sums[0]);
    space_release(&space);
}

static void a_knob_that_does_nothing_has_no_importance(void **state) {
    (void)state;
    knob_space space = space_of(16);
    search_strategy *strategy = strategy_create(&space, 1, space.count, 1);
    search(strategy, &space, 100);
    double shares[4];
    knob_importance(&space.knobs, strategy_outcomes(strategy), 0, shares);
    assert_float_equal(shares[0] + shares[1] + shares[2] + shares[3], 1, 1e-6);
    assert_true(shares[0] > shares[1] && shares[1] > 0.05 && shares[2] > 0.05 && shares[3] < 0.01);
    strategy_destroy(strategy);
    space_release(&space);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_is_suggested_once),
        cmocka_unit_test(a_resumed_search_goes_on_as_if_never_stopped),
        cmocka_unit_test(it_beats_ten_times_as_many_random_trials),
        cmocka_unit_test(a_shape_learns_from_the_times_of_another),
        cmocka_unit_test(a_knob_that_does_nothing_has_no_importance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
