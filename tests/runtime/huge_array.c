/* Counts past 32 bits. This takes 8 GiB. */
#include <stdlib.h>

#include "tests/runtime/support.h"

static const size_t n = ((size_t)1 << 32) + 77;

static void all_equal(const elt_bf16 *v, elt_bf16 expected) {
    size_t equal = 0;
    for (size_t i = 0; i < n; i++)
        equal += v[i] == expected;
    assert_int_equal(equal, n);
    assert_int_equal(v[n], 0);
}

static void every_element_is_reached(void **state) {
    (void)state;
    enum { ONE = 0x3f80, TWO = 0x4000, FOUR = 0x4080 };
    elt_bf16 *v = calloc(n + 1, sizeof *v);
    assert_non_null(v);
    assert_ok(elt_fill_bf16(n, 1.0, v));
    assert_ok(elt_exp2_bf16(n, v, v));
    all_equal(v, TWO);

    elt_call backwards = make_call(ELT_OP_EXP2, n, ELT_BF16, v + n - 1, ELT_BF16, v + n - 1);
    backwards.in[0].stride = backwards.out.stride = -1;
    backwards.threads = 2;
    assert_ok(elt_apply(&backwards));
    all_equal(v, FOUR);
    free(v);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_element_is_reached)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
