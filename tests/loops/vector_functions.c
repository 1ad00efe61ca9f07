/* Every vector function in every class, as `elemtune verify` checks it. */
#include "verify/vector_functions.h"

#include "mvec/classes.h"
#include "runtime/registry/rules.h"
#include "tests/loops/flushing_fault.h"
#include "tests/runtime/support.h"
#include "verify/thorough.h"

enum { SAMPLES = 4096, MOST = MAX_VECTOR_VARIANTS + 1 };

/* After the kernel whose bits the loops must have, if there is one. Returns their number. */
static size_t check(elt_op op, elt_dtype dtype, const elt_variant *variants[MOST],
                    verdict verdicts[MOST]) {
    size_t first = 0;
    ELT_FOR_EACH_VARIANT(v, op, dtype) {
        if (first == 0 && v->def.flags & ELT_VARIANT_PORTABLE && elt_variant_runs_here(v))
            variants[first++] = v;
    }
    const size_t count = first + vector_variants(op, dtype, false, variants + first);
    for (size_t v = 1; first && v < count; v++)
        if (strncmp(variants[v]->def.name, "loops", 5) == 0)
            assert_string_equal(variants[v]->def.algorithm, variants[0]->def.algorithm);
    const verification t = {op,    dtype,         ELT_TIER_ACCURATE,   variants,
                            count, &run_directly, .compare_bits = true};
    verify_thoroughly(&t, &(effort){.samples = SAMPLES, .threads = 1}, verdicts);
    return count;
}

static void all_keep_their_bounds_and_bits(void **state) {
    (void)state;
#define OP_OF(OP, ...) ELT_OP_##OP,
    static const elt_op ops[] = {VECTOR_FUNCTIONS(OP_OF)};
    for (int i = 0; i < 2 * VECTOR_FUNCTION_COUNT; i++) {
        const elt_variant *variants[MOST];
        verdict verdicts[MOST];
        const size_t count = check(ops[i / 2], i % 2 ? ELT_F64 : ELT_F32, variants, verdicts);
        assert_true(count >= 3);
        for (size_t v = 0; v < count; v++)
            if (!verdicts[v].passed)
                fail_msg("%s: %s", variants[v]->def.name, verdicts[v].failure);
    }
}

static void a_fault_that_needs_flushing_is_found(void **state) {
    (void)state;
    elt_lane_function *function = &elt_accurate_functions.f32[VECTOR_SIN].on[0];
    if (!function->code)
        skip();
    spoil_when_flushing(function);
    const elt_variant *variants[MOST];
    verdict verdicts[MOST];
    size_t wrong = 0;
    for (size_t v = 0, count = check(ELT_OP_SIN, ELT_F32, variants, verdicts); v < count; v++) {
        wrong += !verdicts[v].passed;
        assert_true(verdicts[v].passed || strstr(variants[v]->def.name, "-flushed"));
    }
    assert_int_equal(wrong, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_keep_their_bounds_and_bits),
                                       cmocka_unit_test(a_fault_that_needs_flushing_is_found)};
    return elt_init() != ELT_OK || cmocka_run_group_tests(tests, NULL, NULL);
}
