/* Plugins from files, which lie in the folder that this runs in. */
#include "tests/runtime/support.h"

/* How many of the ops that take the dtype mark their output, or do not. */
static int count_ops(elt_dtype dtype, bool marking) {
    int count = 0;
    for (elt_op op = 1; op < elt_op_end(); op++) {
        elt_c128 x = {0}, y[2] = {{0}};
        elt_call call;
        if (elt_is_reduction(op) || !make_any_call(op, dtype, 1, &x, y, sizeof *y, &call))
            continue;
        assert_ok(elt_apply(&call));
        count += (strcmp((const char *)y, "mark") == 0) == marking;
    }
    return count;
}

static void faulty_files_change_nothing(void **state) {
    (void)state;
    assert_fails(elt_load_plugin("absent.so"), ELT_ERROR_PLUGIN, "absent.so");
    assert_fails(elt_load_plugin("CTestTestfile.cmake"), ELT_ERROR_PLUGIN, "invalid ELF header");
    assert_fails(elt_load_plugin("no_entry.so"), ELT_ERROR_PLUGIN, "no entry point");
    assert_fails(elt_load_plugin("wrong_version.so"), ELT_ERROR_PLUGIN,
                 "plugin interface 2, and this library has 3: compile it again");
    assert_fails(elt_load_plugin("duplicate_name.so"), ELT_ERROR_PLUGIN, "already has a variant");
    assert_null(elt_variant_named(ELT_OP_SIN, ELT_C64, "scalar-marking"));
    assert_int_equal(count_ops(ELT_C64, true), 0);
}

static void a_replacement_of_c64_is_the_one_called(void **state) {
    (void)state;
    assert_ok(elt_load_plugin("replace_c64.so"));
    assert_ok(elt_load_plugin("./replace_c64.so"));
    assert_int_equal(count_ops(ELT_C64, false), 0);
    assert_int_equal(count_ops(ELT_C128, true), 0);

    elt_c64 x = {0}, y = {0};
    assert_ok(elt_tanh_c64(1, &x, &y));
    assert_string_equal((const char *)&y, "mark");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(faulty_files_change_nothing),
                                       cmocka_unit_test(a_replacement_of_c64_is_the_one_called)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
