/* Running an expression: its checks, the kernels that it takes, and what it costs in memory. */
#include <dlpack/dlpack.h>
#include <fenv.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#include "expr/run.h"
#include "support/memory.h"
#include "tests/runtime/marks.h"
#include "tests/runtime/support.h"

enum { N = 100 };
static const elt_variable variables[] = {{"x", ELT_F32, ELT_VARIABLE_ARRAY},
                                         {"y", ELT_F32, ELT_VARIABLE_ARRAY}};

static elt_expr *compiled(const char *text) {
    elt_expr *expr;
    assert_ok(elt_expr_compile(text, variables, 2, ELT_TIER_ACCURATE, &expr));
    return expr;
}

static elt_status run(const elt_expr *expr, size_t n, const float *x, const float *y, float *out) {
    const elt_input inputs[] = {{x, ELT_F32, 1}, {y, ELT_F32, 1}};
    return elt_expr_run(expr, n, inputs, 2, &(elt_output){out, ELT_F32, 1}, 1, 0);
}

static float value_of(const elt_expr *expr, float x, float y) {
    float out;
    assert_ok(run(expr, 1, &x, &y, &out));
    return out;
}

static char *steps_of(const char *text) {
    elt_expr *expr = compiled(text);
    char *steps;
    assert_ok(elt_expr_explain(expr, 100000, 1, &steps));
    elt_expr_free(expr);
    return steps;
}

static void a_refused_run_writes_nothing(void **state) {
    (void)state;
    elt_expr *expr = compiled("x + y + 1"), *other;
    float x[N + 1] = {0}, out[N] = {0};
    elt_input in[] = {{x, ELT_F32, 1}, {x, ELT_F32, 1}};
    assert_fails(run(expr, N, x, NULL, out), ELT_ERROR_ARGUMENT, "the input 'y''s data is a null");
    assert_fails(run(expr, N, out, x, x + 1), ELT_ERROR_OVERLAP,
                 "the output overlaps the input 'y'");
    assert_fails(run(expr, SIZE_MAX / 2, x, x, out), ELT_ERROR_ARGUMENT, "address space");
    assert_fails(run(expr, SIZE_MAX, x, x, out), ELT_ERROR_ARGUMENT, "address space");
    assert_fails(run(NULL, N, x, x, out), ELT_ERROR_ARGUMENT, "expr is a null");
    assert_fails(elt_expr_run(expr, N, in, 1, &(elt_output){out, ELT_F32, 1}, 1, 0),
                 ELT_ERROR_ARGUMENT, "number 2 and 1, not 1 and 1");
    assert_fails(elt_expr_run(expr, N, in, 2, &(elt_output){out, ELT_F32, 0}, 1, 0),
                 ELT_ERROR_OVERLAP, "overlap each other");
    assert_fails(elt_expr_run(expr, N, in, 2, &(elt_output){out, ELT_F16, 1}, 1, 0), ELT_ERROR_CAST,
                 "f32 does not cast safely");
    in[1].dtype = ELT_I32;
    assert_fails(elt_expr_run(expr, N, in, 2, &(elt_output){out, ELT_F32, 1}, 1, 0),
                 ELT_ERROR_ARGUMENT, "is i32, but was compiled as f32");

    const DLManagedTensor gpu = {
        .dl_tensor = {x, {kDLCUDA, 0}, 0, {kDLFloat, 32, 1}, .shape = NULL}};
    const DLManagedTensor *tensors[] = {&gpu, &gpu};
    assert_fails(elt_expr_run_tensors(expr, tensors, 2, tensors, 1, 0, 0), ELT_ERROR_UNSUPPORTED,
                 "is on a GPU");
    assert_fails(elt_expr_compile("x", (elt_variable[]){variables[0], variables[0]}, 2, 0, &other),
                 ELT_ERROR_ARGUMENT, "two variables are named 'x'");
    assert_ok(run(expr, 0, NULL, NULL, NULL));
    for (int i = 0; i < N; i++)
        assert_true(x[i] == 0 && out[i] == 0);
    elt_expr_free(expr);
}

static void the_table_and_pins_choose_at_each_run(void **state) {
    (void)state;
    elt_expr *expr = compiled("mark(x) * y");
    elt_op mark;
    assert_ok(elt_find_op("mark", &mark));
    assert_true(value_of(expr, 0, 10) == 20);
    assert_ok(load_text(checked_table(mark, "three", ROW("mark", "f32", "three"))));
    assert_true(value_of(expr, 0, 10) == 30);
    assert_ok(elt_pin(mark, ELT_F32, "one"));
    assert_true(value_of(expr, 0, 10) == 10);
    elt_expr_free(expr);
}

static void equal_parts_are_computed_once(void **state) {
    (void)state;
    char *steps = steps_of("exp(x * y) + exp(x*y) * (1 + 2)");
    assert_contains(steps, "%2 = exp(%1)\n");
    assert_contains(steps, "%3 = multiply(%2, 3)\n");
    assert_contains(steps, "%4 = add(%2, %3)\nGives %4, in blocks of 1024 elements on 1 thread.");
    assert_contains(steps, explain(ELT_OP_EXP, ELT_F32, 1024).variant);
    free(steps);
}

static void sin_and_cos_are_joined_only_for_the_same_bits(void **state) {
    (void)state;
    char *steps = steps_of("sin(x) * cos(x)");
    assert_true(!strstr(steps, "%1, %2 = sincos(x)") ==
                !strcmp(explain(ELT_OP_SIN, ELT_F32, N).variant, "scalar"));
    free(steps);
    assert_ok(elt_pin(ELT_OP_SIN, ELT_F32, "scalar"));
    steps = steps_of("sin(x) * cos(x)");
    assert_contains(steps, "%1 = sin(x)\n");
    assert_contains(steps, "%2 = cos(x)\n");
    free(steps);
}

static void no_step_streams(void **state) {
    (void)state;
    const char *streaming = explain(ELT_OP_EXP, ELT_F32, 1 << 30).variant;
    if (!strstr(streaming, "stream"))
        skip();
    char *rows = format_text(
        "{\"op\": \"exp\", \"dtype\": \"f32\", \"bands\": [[0, \"%s\"], [500, \"%s\"]]}",
        explain(ELT_OP_EXP, ELT_F32, 1).variant, streaming);
    assert_ok(load_text(table_with(rows)));
    assert_string_equal(explain(ELT_OP_EXP, ELT_F32, 1024).variant, streaming);
    char *steps = steps_of("exp(x) * y");
    assert_null(strstr(steps, "stream"));
    free(steps);
    free(rows);
}

/* Arrays so long are prefetched, and an output that starts a cache line, or can be made to,
 * streams.
 */
static void the_longest_runs_give_the_same_results(void **state) {
    (void)state;
    enum { LONG = 3000001 };
    SCOPED float *x = allocate(3 * (size_t)LONG, sizeof *x);
    float *first = x + LONG, *second = first + LONG;
    for (int i = 0; i < LONG; i++)
        x[i] = (float)(i % 1000) + 0.5F;
    static const char *const texts[] = {"floor(x) + y, x * 2", "x - 0.5 + y, x * 2"}; /* a chain */
    const elt_input inputs[] = {{x, ELT_F32, 1}, {x, ELT_F32, 1}};
    const elt_output outputs[] = {{first, ELT_F32, 1}, {second, ELT_F32, 1}};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        elt_expr *expr = compiled(texts[k]);
        memset(first, 0, 2 * (size_t)LONG * sizeof *first);
        assert_ok(elt_expr_run(expr, LONG, inputs, 2, outputs, 2, 2));
        int wrong = 0;
        for (int i = 0; i < LONG; i++)
            wrong += first[i] != 2 * x[i] - 0.5F || second[i] != 2 * x[i];
        assert_int_equal(wrong, 0);
        elt_expr_free(expr);
    }
}

/* The wide variable makes blocks shorter than a chain's tile. */
static void a_scalar_fills_a_whole_tile(void **state) {
    (void)state;
    enum { LENGTH = 1000 };
    const elt_variable mixed[] = {variables[0], {"unused", ELT_C128, ELT_VARIABLE_ARRAY}};
    float x[LENGTH] = {0};
    const elt_input inputs[] = {{x, ELT_F32, 1}, {&(elt_c128){0, 0}, ELT_C128, 0}};
    elt_expr *expr;
    assert_ok(elt_expr_compile("where(x > 0, x, 7)", mixed, 2, ELT_TIER_ACCURATE, &expr));
    assert_ok(elt_expr_run_with(expr, LENGTH, inputs, &(elt_output){x, ELT_F32, 1}, 1,
                                (elt_blocking){1024, 1}));
    for (int i = 0; i < LENGTH; i++)
        assert_true(x[i] == 7);
    elt_expr_free(expr);
}

static void any_rounding_mode_gives_the_usual_bits(void **state) {
    (void)state;
    fesetround(FE_UPWARD);
    elt_expr *expr = compiled("x / y + 0.7 * 1e-9");
    const float upward = value_of(expr, 1, 25);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    assert_true(upward == 1 / 25.0F + (float)(0.7 * 1e-9));
    elt_expr_free(expr);
}

static void *run_often(void *expr) {
    for (int round = 0; round < 200; round++) {
        float x[N], out[N];
        for (int i = 0; i < N; i++)
            x[i] = (float)(round + i);
        if (run(expr, N, x, x, out) != ELT_OK || out[N - 1] != 3 * x[N - 1])
            return expr;
    }
    return NULL;
}

static void threads_share_an_expression(void **state) {
    (void)state;
    elt_expr *expr = compiled("floor(x) * 2 + floor(y)");
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_often, expr), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *failure;
        pthread_join(threads[i], &failure);
        assert_null(failure);
    }
    elt_expr_free(expr);
}

/* ---- A kernel that looks at the heap, and fails on a negative input ---- */

static size_t most_heap;

static size_t heap(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

static elt_status probe(size_t n, const void *a, const void *b, void *out, const void *params,
                        const elt_context *context) {
    most_heap = heap() > most_heap ? heap() : most_heap;
    return *(const float *)a < 0 ? ELT_ERROR_DEVICE : mark_1(n, a, b, out, params, context);
}

static elt_status add_probe(elt_host *host) {
    const elt_op_def def = op_named("probe");
    elt_op op = ELT_OP_NONE;
    host->add_op(host, &def, &op);
    const elt_variant_def variant = variant_of(op, "scalar", "scalar", 0, probe);
    return host->add_variant(host, &variant);
}

static void a_kernels_failure_is_the_runs(void **state) {
    (void)state;
    elt_expr *expr = compiled("probe(x - y) + 1");
    float out;
    assert_fails(run(expr, 1, &(float){0}, &(float){1}, &out), ELT_ERROR_DEVICE, "probe on f32");
    elt_expr_free(expr);
}

/* 300 values wait for the second sum. */
static void memory_is_bounded_however_many_values_wait(void **state) {
    (void)state;
    enum { LENGTH = 20000, TERMS = 300 };
    static char text[20000];
    char *end = stpcpy(text, "probe(x)");
    for (int i = 0; i < 2 * TERMS; i++)
        end += sprintf(end, "+(x+%d)", i % TERMS);
    elt_expr *expr = compiled(text);
    float *x = allocate(LENGTH, sizeof *x);
    const size_t before = most_heap = heap();
    assert_ok(run(expr, LENGTH, x, x, x));
    assert_true(x[LENGTH - 1] == 1 + TERMS * (TERMS - 1));
    assert_in_range(most_heap - before, 0, 256 << 10);
    elt_expr_free(expr);
    free(x);
}

int main(void) {
    static const elt_plugin probing = {ELT_PLUGIN_VERSION, "probing", add_probe};
    if (elt_register_plugin(&marks) != ELT_OK || elt_register_plugin(&probing) != ELT_OK)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_run_writes_nothing),
        cmocka_unit_test(the_table_and_pins_choose_at_each_run),
        cmocka_unit_test(equal_parts_are_computed_once),
        cmocka_unit_test(sin_and_cos_are_joined_only_for_the_same_bits),
        cmocka_unit_test(no_step_streams),
        cmocka_unit_test(the_longest_runs_give_the_same_results),
        cmocka_unit_test(a_scalar_fills_a_whole_tile),
        cmocka_unit_test(any_rounding_mode_gives_the_usual_bits),
        cmocka_unit_test(threads_share_an_expression),
        cmocka_unit_test(a_kernels_failure_is_the_runs),
        cmocka_unit_test(memory_is_bounded_however_many_values_wait)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
