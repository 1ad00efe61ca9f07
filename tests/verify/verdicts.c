/* The verifier finds each fault of faulty.c, which ELEMTUNE_PLUGINS loads, and no other. */
#include <math.h>

#include "tests/runtime/support.h"
#include "verify/exhaustive.h"
#include "verify/thorough.h"

static const elt_variant *named(elt_op op, elt_dtype dtype, const char *name) {
    const elt_variant *v = elt_variant_named(op, dtype, name);
    assert_non_null(v);
    return v;
}

static verdict quick_verdict(elt_op op, elt_dtype dtype, elt_tier tier, const char *name) {
    const elt_variant *v = named(op, dtype, name);
    verdict found;
    const bool passed = verify_quickly(op, dtype, tier, &v, 1, &run_directly, &found);
    assert_int_equal(passed, found.passed);
    return found;
}

static verdict atan_verdict(const char *name) {
    return quick_verdict(ELT_OP_ATAN, ELT_F32, ELT_TIER_FAST, name);
}

static void the_quick_check_names_each_fault(void **state) {
    (void)state;
    static const struct {
        elt_op op;
        elt_dtype dtype;
        const char *name, *failure;
    } faults[] = {
        {ELT_OP_ATAN, ELT_F32, "faulty-one_up", "ULP, where the bound is 1"},
        {ELT_OP_ATAN, ELT_F64, "faulty-one_up_f64", "ULP, where the bound is 1"},
        {ELT_OP_ATAN, ELT_F32, "faulty-fast", "ULP, where the bound is 4"},
        {ELT_OP_ATAN, ELT_F32, "faulty-zero_sign", "atan(-0x0p+0) gave 0x0p+0 for -0x0p+0"},
        {ELT_OP_ATAN, ELT_F32, "faulty-fast_zero", "atan(-0x0p+0) gave 0x0p+0 for -0x0p+0"},
        {ELT_OP_ATAN, ELT_F32, "faulty-nan_lost", "atan(nan) gave 0x0p+0 for "},
        {ELT_OP_ATAN, ELT_F32, "faulty-flushing", "0x0p+0 for "},
        {ELT_OP_ATAN, ELT_F32, "faulty-neighbour", "a call on that element alone"},
        {ELT_OP_ATAN, ELT_F32, "faulty-tail", "a call on that element alone"},
        {ELT_OP_ATAN, ELT_F32, "faulty-failing", "a call on 3 elements returned an error"},
        {ELT_OP_REAL, ELT_F64, "faulty-overrun", "wrote past the end of its output"},
        {ELT_OP_CONJ, ELT_F64, "faulty-clearing", "elements in place"},
        {ELT_OP_SUBTRACT, ELT_F64, "faulty-second_in_place", "elements in place"},
        {ELT_OP_ADD, ELT_F64, "faulty-scalars", "with a scalar input"},
        {ELT_OP_CAST, ELT_F64, "faulty-underrun", "101 elements wrote outside its output"},
        {ELT_OP_CAST, ELT_F64, "faulty-scribbling", "99 elements wrote outside its output"},
        {ELT_OP_CAST, ELT_F64, "faulty-one_length", "a call on 127 elements"},
        {ELT_OP_CAST, ELT_F64, "faulty-misaligned", "which must agree"},
        {ELT_OP_COSH, ELT_F64, "faulty-early_overflow", "gave inf for 0x1."},
        {ELT_OP_CONJ, ELT_F16, "faulty-one_input_f16", "conj(0x1.f34p-5) gave 0x1.f38p-5"},
        {ELT_OP_SINH, ELT_C128, "faulty-small_part", "ULP, where the bound is 8"},
        {ELT_OP_ACOS, ELT_C128, "faulty-wrong_side", "-0x0p+0i) gave"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const verdict v =
            quick_verdict(faults[i].op, faults[i].dtype, ELT_TIER_FAST, faults[i].name);
        if (v.passed)
            fail_msg("%s passed", faults[i].name);
        assert_contains(v.failure, faults[i].failure);
    }
}

static void errors_within_the_bound_pass_and_are_measured(void **state) {
    (void)state;
    const verdict right = atan_verdict("fine-right"), faithful = atan_verdict("fine-faithful"),
                  fast = atan_verdict("fine-fast");
    assert_true(right.passed && right.max_error > 0.49 && right.max_error < 0.5001);
    assert_true(faithful.passed && faithful.max_error > 0.99 && faithful.max_error < 1);
    assert_true(fast.passed && fast.max_error > 1.49 && fast.bound == 4);
    assert_false(quick_verdict(ELT_OP_ATAN, ELT_F32, ELT_TIER_ACCURATE, "fine-fast").passed);
}

static void hashes_tell_whether_bits_agree(void **state) {
    (void)state;
    assert_int_equal(atan_verdict("fine-right").hash, atan_verdict("scalar").hash);
    assert_int_not_equal(atan_verdict("fine-right").hash, atan_verdict("fine-faithful").hash);
}

static verification trial_of(const elt_variant *const variants[], size_t count) {
    return (verification){
        variants[0]->def.op, ELT_F32, ELT_TIER_ACCURATE, variants, count, &run_directly,
        .compare_bits = true};
}

static void variants_of_one_algorithm_must_agree_on_any_number_of_threads(void **state) {
    (void)state;
    const elt_variant *twins[] = {named(ELT_OP_ATAN, ELT_F32, "fine-right"),
                                  named(ELT_OP_ATAN, ELT_F32, "faulty-twin")};
    const verification t = trial_of(twins, 2);
    verdict alone[2], shared[2];
    assert_false(verify_thoroughly(&t, &(effort){.samples = 70000, .threads = 1}, alone));
    assert_false(verify_thoroughly(&t, &(effort){.samples = 70000, .threads = 3}, shared));
    assert_true(alone[0].passed);
    assert_contains(alone[1].failure, "but fine-right, which must agree");
    assert_int_equal(alone[0].hash, shared[0].hash);
    assert_string_equal(alone[0].worst_input, shared[0].worst_input);
    assert_string_equal(alone[1].failure, shared[1].failure);
}

/* The share of the scan that holds x. */
static size_t share_of(float x) {
    uint32_t bits;
    memcpy(&bits, &(float){fabsf(x)}, sizeof bits);
    return bits / ((1U << 31) / EXHAUSTIVE_SHARES);
}

static void check_scan_finds(elt_op op, const char *name, float x) {
    const elt_variant *v = named(op, ELT_F32, name);
    const verification t = trial_of(&v, 1);
    verdict found;
    check_exhaustively(&t, share_of(x), &found);
    char input[INPUT_TEXT_SIZE];
    snprintf(input, sizeof input, "%a", (double)x);
    assert_false(found.passed);
    assert_string_equal(found.worst_input, input);
    assert_int_equal(found.checked * EXHAUSTIVE_SHARES, (uint64_t)1 << 32);
}

/* One for each of the scan's shortcuts. */
static void the_scan_finds_one_wrong_input_among_all(void **state) {
    (void)state;
    assert_true(atan_verdict("faulty-rare").passed);
    check_scan_finds(ELT_OP_ATAN, "faulty-rare", -0x1.234568p+1f);
    check_scan_finds(ELT_OP_ATAN, "faulty-rare", 0x1.234568p+90f);
    check_scan_finds(ELT_OP_ATAN, "faulty-rare", -0x1.234568p-70f);
    check_scan_finds(ELT_OP_SIN, "faulty-rare_angle", -0x1.234568p+90f);
}

/* The scan takes one variant of an algorithm on each ISA, so the twin gets another ISA. */
static void the_scan_finds_one_input_on_which_isas_differ(void **state) {
    (void)state;
    const elt_variant *twin = named(ELT_OP_ATAN, ELT_F32, "faulty-rare_twin");
    elt_variant moved = {.def = twin->def, .plugin = twin->plugin};
    moved.def.isa = ELT_ISA_NEON;
    const elt_variant *twins[] = {named(ELT_OP_ATAN, ELT_F32, "fine-right"), &moved};
    const verification t = trial_of(twins, 2);
    verdict found[2];
    check_exhaustively(&t, share_of(0x1.234568p+1f), found);
    assert_true(found[0].passed);
    assert_contains(found[1].failure, "atan(0x1.234568p+1) gave");
}

static int start(void **state) { return (void)state, elt_init() != ELT_OK; }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_check_names_each_fault),
        cmocka_unit_test(errors_within_the_bound_pass_and_are_measured),
        cmocka_unit_test(hashes_tell_whether_bits_agree),
        cmocka_unit_test(variants_of_one_algorithm_must_agree_on_any_number_of_threads),
        cmocka_unit_test(the_scan_finds_one_wrong_input_among_all),
        cmocka_unit_test(the_scan_finds_one_input_on_which_isas_differ),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
