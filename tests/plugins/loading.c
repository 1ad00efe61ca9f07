/* Plugins from files, which lie in the folder that this runs in. */
#include "tests/runtime/support.h"

static int marked_ops(elt_dtype dtype) {
    int marked = 0;
    for (elt_op op = 1; op < elt_op_end(); op++) {
        elt_c128 x = {0}, y = {0};
        elt_call call = make_call(op, 1, dtype, &x, ELT_DTYPE_NONE, &y);
        call.params = op == ELT_OP_FILL ? &x : NULL;
        if (elt_result_dtype(op, dtype, &call.out.dtype) != ELT_OK)
            continue;
        assert_ok(elt_apply(&call));
        marked += strcmp((const char *)&y, "mark") == 0;
    }
    return marked;
}

static void faulty_files_change_nothing(void **state) {
    (void)state;
    assert_fails(elt_load_plugin("absent.so"), ELT_ERROR_PLUGIN, "absent.so");
    assert_fails(elt_load_plugin("CTestTestfile.cmake"), ELT_ERROR_PLUGIN, "invalid ELF header");
    assert_fails(elt_load_plugin("no_entry.so"), ELT_ERROR_PLUGIN, "no entry point");
    assert_fails(elt_load_plugin("wrong_version.so"), ELT_ERROR_PLUGIN, "plugin interface 2");
    assert_fails(elt_load_plugin("duplicate_name.so"), ELT_ERROR_PLUGIN, "already has a variant");
    assert_null(elt_variant_named(ELT_OP_SIN, ELT_C64, "scalar-marking"));
    assert_int_equal(marked_ops(ELT_C64), 0);
}

static void a_replacement_of_c64_is_the_one_called(void **state) {
    (void)state;
    assert_ok(elt_load_plugin("replace_c64.so"));
    assert_ok(elt_load_plugin("./replace_c64.so"));
    assert_int_equal(marked_ops(ELT_C64), elt_op_end() - 2);
    assert_int_equal(marked_ops(ELT_C128), 0);

    elt_c64 x = {0}, y = {0};
    assert_ok(elt_tanh_c64(1, &x, &y));
    assert_string_equal((const char *)&y, "mark");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(faulty_files_change_nothing),
                                       cmocka_unit_test(a_replacement_of_c64_is_the_one_called)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
