/* Knobs, the settings that their constraints leave, and shards of those. */
#include "tests/search/support.h"

static void a_setting_has_a_digit_for_each_knob(void **state) {
    (void)state;
    knob_list knobs = {0};
    assert_fine(knobs_add(&knobs, "TILE", WORDS("8", "0x10", "-4")));
    assert_fine(knobs_add(&knobs, "TYPE", WORDS("float", "long double")));
    const knob *tile = knobs_find(&knobs, "TILE"), *type = knobs_find(&knobs, "TYPE");
    assert_null(knobs_find(&knobs, "tile"));
    assert_null(type->integers);
    assert_int_equal(knobs_settings(&knobs), 6);
    assert_int_equal(knob_find_value(tile, "16"), 1);
    assert_int_equal(knob_find_value(type, "double"), SIZE_MAX);
    SCOPED char *text = setting_text(&knobs, knob_turn(tile, 5, 1));
    assert_string_equal(text, "TILE=0x10 TYPE=long double");
    knobs_release(&knobs);
}

static void a_bad_knob_is_named_and_not_added(void **state) {
    (void)state;
    knob_list knobs = {0};
    add_range(&knobs, "A", 2);
    assert_says(knobs_add(&knobs, "A", WORDS("1")), "two knobs named A");
    assert_says(knobs_add(&knobs, "2B", WORDS("1")), "\"2B\" cannot name a knob");
    assert_says(knobs_add(&knobs, "B-1", WORDS("1")), "\"B-1\" cannot name a knob");
    assert_says(knobs_add(&knobs, "", WORDS("1")), "\"\" cannot name a knob");
    assert_says(knobs_add(&knobs, "B", NULL, 0), "B has no values");
    assert_says(knobs_add(&knobs, "B", WORDS("1", "")), "B has an empty value");
    assert_says(knobs_add(&knobs, "B", WORDS("16", "x", "0x10")), "twice");
    assert_int_equal(knobs.count, 1);
    knobs_release(&knobs);
}

static void too_many_settings_are_refused(void **state) {
    (void)state;
    knob_space space = {0};
    for (char name[] = "A"; *name < 'G'; ++*name)
        add_range(&space.knobs, name, 1024);
    assert_says(space_build(&space, NULL, 0), "the limit is 10000000");
    add_range(&space.knobs, "G", 8);
    assert_says(knobs_add(&space.knobs, "H", WORDS("0", "1")), "too many settings to number");
    space_release(&space);
}

static knob_space cube(size_t side) {
    knob_space space = {0};
    add_range(&space.knobs, "A", side);
    add_range(&space.knobs, "B", side);
    add_range(&space.knobs, "C", side);
    return space;
}

/* A broken constraint on later knobs skips many settings at once. */
static void a_space_has_just_the_settings_that_meet_all_constraints(void **state) {
    (void)state;
    knob_space space = cube(9);
    assert_fine(space_build(&space, WORDS("A != B", "C % 3", "B * C < 40")));
    size_t count = 0;
    for (setting_id setting = 0; setting < knobs_settings(&space.knobs); setting++) {
        const int64_t a = knob_integer(&space, 0, setting), b = knob_integer(&space, 1, setting),
                      c = knob_integer(&space, 2, setting);
        assert_int_equal(space_find(&space, setting),
                         a != b && c % 3 && b * c < 40 ? count++ : SIZE_MAX);
    }
    assert_int_equal(space.count, count);
    space_release(&space);
}

static char *build_error(const char *const *constraints, size_t count) {
    knob_space space = cube(3);
    char *error = space_build(&space, constraints, count);
    space_release(&space);
    return error;
}

static void a_fault_counts_only_where_no_constraint_rules_it_out(void **state) {
    (void)state;
    assert_says(build_error(WORDS("A / (B - 2)")),
                "\"A / (B - 2)\", at column 3: division by zero, with A=1 B=2 C=1");
    assert_fine(build_error(WORDS("A / (B - 2)", "B != 2")));
    assert_fine(build_error(WORDS("B != 2", "A / (B - 2)")));
    assert_says(build_error(WORDS("A > B", "B > A")), "no setting");
    assert_says(build_error(WORDS("A > B", "D")), "no knob named D");
}

static void shards_part_a_space_evenly(void **state) {
    (void)state;
    enum { SIDE = 16, SETTINGS = SIDE * SIDE * SIDE, SHARDS = 4, EVEN = SETTINGS / SHARDS / SIDE };
    int owners[SETTINGS] = {0};
    for (size_t shard = 0; shard < SHARDS; shard++) {
        knob_space space = cube(SIDE);
        assert_fine(space_build(&space, NULL, 0));
        space_keep_shard(&space, shard, SHARDS);
        size_t uses[3][SIDE] = {0};
        for (size_t i = 0; i < space.count; i++) {
            assert_int_equal(space_find(&space, space.settings[i]), i);
            owners[space.settings[i]]++;
            for (size_t j = 0; j < 3; j++)
                uses[j][knob_position(&space.knobs.items[j], space.settings[i])]++;
        }
        for (size_t j = 0; j < 3; j++)
            for (size_t position = 0; position < SIDE; position++)
                assert_in_range(uses[j][position], EVEN / 2, EVEN * 3 / 2);
        space_release(&space);
    }
    for (size_t setting = 0; setting < SETTINGS; setting++)
        assert_int_equal(owners[setting], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_has_a_digit_for_each_knob),
        cmocka_unit_test(a_bad_knob_is_named_and_not_added),
        cmocka_unit_test(too_many_settings_are_refused),
        cmocka_unit_test(a_space_has_just_the_settings_that_meet_all_constraints),
        cmocka_unit_test(a_fault_counts_only_where_no_constraint_rules_it_out),
        cmocka_unit_test(shards_part_a_space_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
