/* Compiled loops: that every op and cast has the interpreter's bits in them, that the check would
 * see if not, and when they may serve. */
#include "runtime/dispatch/dispatch.h"
#include "runtime/registry/rules.h"
#include "tests/expr/with_loops.h"
#include "tests/runtime/marks.h"
#include "tests/runtime/support.h"
#include "tuner/formulas/check.h"
#include "tuner/formulas/formula.h"

enum { FIRST_LOOP = 1 };

static elt_expr *expr_of(const char *text, const elt_variable *variables, size_t count) {
    elt_expr *expr;
    assert_ok(elt_expr_compile(text, variables, count, ELT_TIER_ACCURATE, &expr));
    return expr;
}

static elt_expr *of_arrays(const char *text, elt_dtype dtype) {
    formula f;
    assert_ok(formula_of_arrays(text, dtype, ELT_TIER_ACCURATE, &f));
    elt_expr *expr = expr_of(text, f.variables, f.variable_count);
    formula_release(&f);
    return expr;
}

static int interpreted_steps(const elt_expr *e, const elt_formula_variant *v) {
    int steps = e->step_count - e->uniform_steps;
    for (const elt_part *part = v->parts; part->quick; part++)
        steps -= part->end - part->first;
    return steps;
}

static const elt_formula_variant *loops_of(const elt_expr *e) {
    formula_loops loops = loops_plan(e);
    assert_true(loops.way_count > FIRST_LOOP);
    const elt_formula_variant *v = compiled_in_way(&loops, FIRST_LOOP);
    loops_release(&loops);
    return v;
}

/* Releases the expression. */
static void check(elt_expr *e, int steps_left_out) {
    const elt_formula_variant *v = loops_of(e);
    assert_int_equal(interpreted_steps(e, v), steps_left_out);
    check_variants(e, v);
    elt_expr_free(e);
}

static bool has_math(elt_op op, elt_dtype dtype) {
    elt_band band;
    return elt_find_band(&elt_cpu, op, dtype, ELT_TIER_ACCURATE, 1024, &band) == ELT_OK &&
           math_of(band.variant) && elt_op_entry(op)->inputs > 0 &&
           elt_op_entry(op)->outputs == 1 && op != ELT_OP_CAST;
}

/* Each is a result of its own, so that no NaN of one hides another's fault. */
static void check_ops_on(elt_dtype dtype) {
    static const char *const inputs[] = {"", "x", "x, y", "x, y, z"};
    for (elt_op op = 1; op < elt_op_end();) {
        SCOPED char *text = NULL;
        size_t bytes, count = 0;
        FILE *to = open_text(&text, &bytes);
        for (; op < elt_op_end() && count < ELT_EXPR_MAX_OUTPUTS; op++)
            if (has_math(op, dtype)) {
                const elt_op_def *def = elt_op_entry(op);
                fprintf(to, "%s%s(%s)", count++ ? ", " : "", def->name, inputs[def->inputs]);
            }
        fclose(to);
        if (count > 0)
            check(of_arrays(text, dtype), 0);
    }
}

static void every_op_keeps_its_bits(void **state) {
    (void)state;
    for (elt_dtype dtype = ELT_F32; dtype <= ELT_C128; dtype++)
        check_ops_on(dtype);
}

static void every_cast_keeps_its_bits(void **state) {
    (void)state;
    elt_variable all[ELT_U64];
    for (elt_dtype dtype = 1; dtype <= ELT_U64; dtype++)
        all[dtype - 1] = (elt_variable){elt_dtype_entry(dtype)->name, dtype, ELT_VARIABLE_ARRAY};
    check(expr_of("f32 * bf16, f32 * f16, f32 * i8, f32 * u8, f32 * i16, f32 * u16, f32 * bool,"
                  "cast(f32, 'f16'), cast(f32, 'bf16'), cast(f64, 'f32'), f32 + c64, f32",
                  all, COUNT_OF(all)),
          0);
    check(expr_of("f64 * f32, f64 * i32, f64 * u32, f64 * i64, f64 * u64, f64 * i8, f64 * bool,"
                  "where(bool, c128, f64), cast(f64 * 3, 'f32')",
                  all, COUNT_OF(all)),
          0);
}

static void params_may_be_numbers_of_the_run(void **state) {
    (void)state;
    const elt_variable variables[] = {{"x", ELT_F32, ELT_VARIABLE_ARRAY},
                                      {"k", ELT_F64, ELT_VARIABLE_NUMBER}};
    if (!has_math(ELT_OP_ELU, ELT_F32))
        skip();
    check(expr_of("s, c = sincos(x * k); elu(s, k), nan_to_num(x, nan=k) * c", variables, 2), 0);
}

static void other_steps_run_between_the_loops(void **state) {
    (void)state;
    const elt_variable variables[] = {{"x", ELT_F64, ELT_VARIABLE_ARRAY},
                                      {"i", ELT_I64, ELT_VARIABLE_ARRAY}};
    check(expr_of("where(x * x > 2, i, 7) * x + 1", variables, 2), 1);
}

static void an_op_of_a_plugin_runs_between_the_loops(void **state) {
    (void)state;
    assert_ok(elt_register_plugin(&marks));
    check(of_arrays("t = exp(x) * y; u = t + 1; mark(u) * t - u", ELT_F32), 1);
}

/* ---- The check ---- */

static const elt_formula_variant *impostor;
static void check_impostor(void *expr) { check_variants(*(elt_expr **)expr, impostor); }

/* These differ only for a NaN, and for one order of two zeros. */
static void the_check_sees_a_fault_on_special_inputs(void **state) {
    (void)state;
    elt_expr *wanted = of_arrays("maximum(a, b)", ELT_F32),
             *other = of_arrays("where(a > b, a, b)", ELT_F32);
    const elt_part *loop = loops_of(other)->parts;
    const elt_part parts[2] = {
        {0, 1, loop->unroll, loop->lanes, loop->quick, loops_of(wanted)->parts->settling}};
    impostor = (const elt_formula_variant[2]){{"impostor", .parts = parts}};
    isolation_failure failure;
    assert_int_equal(isolate(check_impostor, &wanted, sizeof(elt_expr *), NO_LIMITS, &failure),
                     ISOLATION_FAILED);
    assert_contains(failure.reason, "where the interpreter's is");
    elt_expr_free(wanted);
    elt_expr_free(other);
}

/* ---- Serving ---- */

static uint64_t key_of(elt_expr *e) {
    const uint64_t key = elt_formula_key(e);
    elt_expr_free(e);
    return key;
}

static void the_key_is_of_the_meaning_and_not_the_spelling(void **state) {
    (void)state;
    const uint64_t key = key_of(of_arrays("exp(a) - 2 * b", ELT_F32));
    const elt_variable reordered[] = {
        {"unused", .dtype = ELT_F64}, {"y", .dtype = ELT_F32}, {"x", .dtype = ELT_F32}};
    assert_int_equal(key_of(expr_of("t = 2.0*y; exp(x) - t  # again", reordered, 3)), key);
    static const char *const others[] = {"exp(a) - 3 * b", "exp(a) - 2 * a", "2 * b - exp(a)",
                                         "log(a) - 2 * b", "exp(a) + 2 * b"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_not_equal(key_of(of_arrays(others[i], ELT_F32)), key);
    assert_int_not_equal(key_of(of_arrays("exp(a) - 2 * b", ELT_F64)), key);
}

static void assert_explains(const elt_expr *e, const char *words) {
    SCOPED char *text = NULL;
    assert_ok(elt_expr_explain(e, 1000, 1, &text));
    assert_contains(text, words);
}

static void loops_stop_serving_when_an_algorithm_changes(void **state) {
    (void)state;
    elt_expr *e = of_arrays("exp(a) * b", ELT_F32);
    e->compiled = loops_of(e);
    assert_explains(e, "compiled");
    assert_ok(elt_pin(ELT_OP_EXP, ELT_F32, elt_first_variant(ELT_OP_EXP, ELT_F32)->def.name));
    assert_explains(e, "the algorithm of exp is no longer");
    assert_int_not_equal(key_of(of_arrays("exp(a) * b", ELT_F32)), elt_formula_key(e));
    assert_ok(elt_pin(ELT_OP_EXP, ELT_F32, NULL));
    assert_explains(e, "compiled");
    elt_expr_free(e);
}

int main(void) {
    if (elt_init() != ELT_OK || !has_math(ELT_OP_EXP, ELT_F32) || !formula_compiler())
        return 77;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_op_keeps_its_bits),
        cmocka_unit_test(every_cast_keeps_its_bits),
        cmocka_unit_test(params_may_be_numbers_of_the_run),
        cmocka_unit_test(other_steps_run_between_the_loops),
        cmocka_unit_test(an_op_of_a_plugin_runs_between_the_loops),
        cmocka_unit_test(the_check_sees_a_fault_on_special_inputs),
        cmocka_unit_test(the_key_is_of_the_meaning_and_not_the_spelling),
        cmocka_unit_test(loops_stop_serving_when_an_algorithm_changes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
