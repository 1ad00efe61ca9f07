/* How the tuner chooses expressions' blocks and threads, and how tables hold them. */
#include <stdlib.h>

#include "runtime/dispatch/policy.h"
#include "support/memory.h"
#include "tests/runtime/support.h"
#include "tuner/search/blocking.h"

static void only_a_clear_gain_changes_the_block(void **state) {
    (void)state;
    const double near_tie[][BLOCK_SIZES] = {{130, 110, 100, 99, 104, 120},
                                            {13, 11, 10, 9.9, 11, 14}};
    const double clear[][BLOCK_SIZES] = {{130, 110, 100, 101, 104, 120}, {13, 11, 10, 9, 9.5, 14}};
    assert_int_equal(choose_block_bytes(near_tie, 2, 4096), 4096);
    assert_int_equal(choose_block_bytes(clear, 2, 4096), 8192);
}

static void threads_start_where_the_gain_lasts(void **state) {
    (void)state;
    const size_t works[] = {10, 20, 40, 80};
    assert_int_equal(choose_threads_from((double[]){1.3, 0.9, 1.4, 1.8}, works, 4), 40);
    assert_int_equal(choose_threads_from((double[]){1.3, 1.3, 1.4, 1.0}, works, 4), NEVER_THREADED);
}

static elt_status load_with(const char *member) {
    char *text = format_text("{%s %s", member, table_with("") + 1);
    const elt_status status = load_text(text);
    free(text);
    return status;
}

static void a_table_may_leave_them_out(void **state) {
    (void)state;
    assert_ok(load_with("\"Expressions\": {\"BLOCK_BYTES\": 2048.0},"));
    assert_fails(load_with("\"expressions\": {\"block_bytes\": 1},"), ELT_ERROR_TABLE,
                 "expressions: \"block_bytes\" must be");
    assert_fails(load_with("\"expressions\": 7,"), ELT_ERROR_TABLE, "must be an object");
    assert_int_equal(elt_table_blocking().block_bytes, 2048);
    assert_int_equal(elt_table_blocking().threads_from, ELT_DEFAULT_BLOCKING.threads_from);
    assert_ok(load_with(""));
    assert_int_equal(elt_table_blocking().block_bytes, ELT_DEFAULT_BLOCKING.block_bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_clear_gain_changes_the_block),
                                       cmocka_unit_test(threads_start_where_the_gain_lasts),
                                       cmocka_unit_test(a_table_may_leave_them_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
