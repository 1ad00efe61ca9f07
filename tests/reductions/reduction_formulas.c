/* Reductions inside formulas give the bits of the same calls made one after another. */
#include <math.h>
#include <sys/resource.h>

#include "elemtune/expr.h"
#include "tests/reductions/views.h"

static random_source source;

static elt_expr *compile(const char *text, elt_dtype dtype) {
    const elt_variable variables[] = {{"a", dtype, ELT_VARIABLE_ARRAY},
                                      {"b", dtype, ELT_VARIABLE_ARRAY}};
    elt_expr *expr;
    assert_ok(elt_expr_compile(text, variables, 2, ELT_TIER_ACCURATE, &expr));
    return expr;
}

/* Into a new view, of any layout. */
static void evaluate(const char *text, const view *a, const view *b, view *out) {
    elt_expr *expr = compile(text, a->dtype);
    const DLManagedTensor *inputs[] = {&a->managed, &b->managed}, *outputs[] = {&out->managed};
    int64_t shape[ELT_EXPR_MAX_DIMENSIONS];
    int32_t rank;
    assert_ok(elt_expr_result_shape(expr, inputs, 2, 0, shape, &rank));
    make_view(out, a->dtype, rank, shape, &source);
    assert_ok(elt_expr_run_tensors(expr, inputs, 2, outputs, 1, 0, 2));
    elt_expr_free(expr);
}

static void check_steps(const char *name, elt_dtype dtype, int rank, const int64_t *shape) {
    int64_t thin[MOST_RANK];
    int32_t axis = (int32_t)random_below(&source, rank);
    for (int i = 0; i < rank; i++)
        thin[i] = random_below(&source, 2) ? shape[i] : 1;
    view a, b, inner, reduced, stepwise, whole;
    make_view(&a, dtype, rank, shape, &source);
    make_view(&b, dtype, rank, thin, &source);
    fill_view(&a, 0, &source);
    fill_view(&b, 0, &source);

    elt_call call = ELT_CALL_INIT;
    assert_ok(elt_find_op(name, &call.op));
    const uint32_t inputs = elt_op_info(call.op)->inputs;
    const bool are_all = random_below(&source, 4) == 0;
    for (int i = 0; i < rank; i++)
        thin[i] = (are_all || i == axis) && !elt_gives_rows(call.op) ? 1 : shape[i];
    evaluate("a * b - a", &a, &b, &inner);
    make_view(&reduced, dtype, rank, thin, NULL);
    assert_ok(elt_reduce_tensors(
        &call, (const DLManagedTensor *[]){&inner.managed, &b.managed, &inner.managed}, inputs,
        are_all ? NULL : &axis, 1, &reduced.managed, 0));
    const bool is_last = random_below(&source, 2);
    evaluate(is_last ? "a" : "b - a", &reduced, is_last ? &reduced : &b, &stepwise);

    char text[128], axis_text[8];
    snprintf(axis_text, sizeof axis_text, are_all ? "None" : "%d", axis);
    snprintf(text, sizeof text, "x = a * b - a; %s%s(x%s%s, axis=%s%s)", is_last ? "" : "b - ",
             name, inputs > 1 ? ", b" : "", inputs > 2 ? ", bias=x" : "", axis_text,
             elt_gives_rows(call.op) ? "" : ", keepdims=True");
    evaluate(text, &a, &b, &whole);
    if (!have_same_elements(&whole, &stepwise))
        fail_msg("%s on %s, of rank %d", text, elt_dtype_info(dtype)->name, rank);
    const view all[] = {a, b, inner, reduced, stepwise, whole};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        free(all[i].memory);
}

static void the_bits_are_those_of_single_calls(void **state) {
    (void)state;
    for (int round = 0; round < 30; round++)
        for (elt_op op = 1; op < elt_op_end(); op++) {
            const elt_dtype dtype = ELT_F32 + round % 3;
            int64_t shape[MOST_RANK] = {2, 70001};
            const int rank = round == 0 ? 2 : draw_shape(shape, &source);
            if (elt_is_reduction(op) && elt_first_variant(op, dtype))
                check_steps(elt_op_info(op)->name, dtype, rank, shape);
        }
}

static void arrays_are_one_row(void **state) {
    (void)state;
    elt_expr *expr = compile("m = mean(a); a - m, sum((a - m)**2 * b) / max(b)", ELT_F32);
    float a[] = {1, 2, 6}, b[] = {1, 2, 4}, total[] = {7, 7};
    const elt_input inputs[] = {{a, ELT_F32, 1}, {b, ELT_F32, 1}};
    size_t length;
    assert_ok(elt_expr_result_length(expr, 3, 1, &length));
    assert_int_equal(length, 1);
    assert_fails(elt_expr_run(expr, 3, inputs, 2,
                              (elt_output[]){{a, ELT_F32, 1}, {a + 1, ELT_F32, 1}}, 2, 0),
                 ELT_ERROR_OVERLAP, "output 1 overlaps the output 2");
    assert_fails(elt_expr_run(expr, 0, inputs, 2,
                              (elt_output[]){{a, ELT_F32, 1}, {total, ELT_F32, 1}}, 2, 0),
                 ELT_ERROR_ARGUMENT, "max: a row is empty");
    assert_ok(elt_expr_run(expr, 3, inputs, 2, (elt_output[]){{a, ELT_F32, 1}, {total, ELT_F32, 1}},
                           2, 0));
    assert_memory_equal(a, ((float[]){-2, -1, 3}), sizeof a);
    assert_true(total[0] == 10.5f && total[1] == 7);

    char *text;
    assert_ok(elt_expr_explain(expr, 3, 0, &text));
    assert_contains(text, "sum#2 = sum(");
    assert_contains(text, "-strands");
    free(text);
    elt_expr_free(expr);
}

/* In f16, 2048 + 1 would be 2048, and the sum would overflow. */
static void sixteen_bits_are_rounded_only_in_the_result(void **state) {
    (void)state;
    elt_expr *expr = compile("sum((a + b) * 64) / 64 - 4096", ELT_F16);
    const elt_f16 a = elt_f16_from_double(2048), b = elt_f16_from_double(1);
    elt_f16 y;
    assert_ok(elt_expr_run(expr, 2, (elt_input[]){{&a, ELT_F16, 0}, {&b, ELT_F16, 0}}, 2,
                           &(elt_output){&y, ELT_F16, 1}, 1, 0));
    assert_true(elt_f16_to_float(y) == 2);
    elt_expr_free(expr);
}

static long peak_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* It comes first, while the peak is low. Written out, the pairs would take 64 MiB. */
static void pairs_are_not_written_out(void **state) {
    (void)state;
    view column, row, sums;
    make_view(&column, ELT_F32, 2, (int64_t[]){4096, 1}, NULL);
    make_view(&row, ELT_F32, 1, (int64_t[]){4096}, NULL);
    const long before = peak_kib();
    evaluate("sum(exp(-(a - b)**2), axis=1)", &column, &row, &sums);
    float last;
    memcpy(&last, element_of(&sums, 4095), sizeof last);
    assert_true(last == 4096);
#ifndef SANITIZED /* which keeps freed memory */
    assert_true(peak_kib() - before < 16 << 10);
#endif
    (void)before;
    free(column.memory);
    free(row.memory);
    free(sums.memory);
}

static void short_rows_of_pairs_have_the_bits_of_whole_ones(void **state) {
    (void)state;
    for (int64_t n = 1; n < 200; n += 1 + n / 2) {
        view column, row, pairs, stepwise, whole;
        make_view(&column, ELT_F32, 2, (int64_t[]){301, 1}, &source);
        make_view(&row, ELT_F32, 1, &n, &source);
        fill_view(&column, 0, &source);
        fill_view(&row, 0, &source);
        evaluate("a - b", &column, &row, &pairs);
        evaluate("logsumexp(a, 1) + sum(a, 1)", &pairs, &row, &stepwise);
        evaluate("logsumexp(a - b, 1) + sum(a - b, 1)", &column, &row, &whole);
        assert_true(have_same_elements(&whole, &stepwise));
        const view all[] = {column, row, pairs, stepwise, whole};
        for (size_t i = 0; i < COUNT_OF(all); i++)
            free(all[i].memory);
    }
}

static void faults_name_their_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"sum(a, axis=b)", "an axis"},
                                           {"sum(a, axis=1.5)", "an axis"},
                                           {"sum(a, axis=99)", "an axis"},
                                           {"sum(a, keepdims=2)", "True or False"},
                                           {"softmax(a, keepdims=True)", "no parameter 'keepdims'"},
                                           {"sum(a, 0, axis=1)", "twice"},
                                           {"dot(a)", "takes 2 inputs"},
                                           {"max(a, b)", "maximum(a, b)"},
                                           {"sum(a > 0)", "integer"},
                                           {"rms_norm(a, eps=b)", "one real number"},
                                           {"1 + max(a * 1j)", "column 5"}};
    const elt_variable variables[] = {{"a", ELT_F32, ELT_VARIABLE_ARRAY},
                                      {"b", ELT_F32, ELT_VARIABLE_ARRAY}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        elt_expr *expr;
        assert_int_not_equal(elt_expr_compile(cases[i][0], variables, 2, ELT_TIER_ACCURATE, &expr),
                             ELT_OK);
        assert_contains(elt_last_error(), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_are_not_written_out),
        cmocka_unit_test(short_rows_of_pairs_have_the_bits_of_whole_ones),
        cmocka_unit_test(the_bits_are_those_of_single_calls),
        cmocka_unit_test(arrays_are_one_row),
        cmocka_unit_test(sixteen_bits_are_rounded_only_in_the_result),
        cmocka_unit_test(faults_name_their_cause)};
    return elt_init() != ELT_OK || cmocka_run_group_tests(tests, NULL, NULL);
}
