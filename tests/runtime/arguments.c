/* A bad call gives a status and a message that names the cause, and leaves its output alone. */
#include "tests/runtime/support.h"

enum { N = 40 };
static float x[2 * N], y[2 * N];

static int fill_arrays(void **state) {
    (void)state;
    for (int i = 0; i < 2 * N; i++)
        x[i] = y[i] = 7;
    return 0;
}

static int check_untouched(void **state) {
    (void)state;
    for (int i = 0; i < 2 * N; i++)
        if (x[i] != 7 || y[i] != 7)
            return 1;
    return 0;
}

static void null_pointers(void **state) {
    (void)state;
    assert_fails(elt_sin_f32(N, NULL, y), ELT_ERROR_ARGUMENT, "sin on f32: the input is a null");
    assert_fails(elt_sin_f32(N, x, NULL), ELT_ERROR_ARGUMENT, "sin on f32: the output is a null");
    assert_fails(elt_cos_backward_f32(N, x, NULL, y), ELT_ERROR_ARGUMENT, "second input is a null");
    assert_fails(elt_fill_f32(N, 1, NULL), ELT_ERROR_ARGUMENT, "fill on f32: the output");
    assert_fails(elt_apply(NULL), ELT_ERROR_ARGUMENT, "call is a null");
    const elt_call fill = make_call(ELT_OP_FILL, N, ELT_DTYPE_NONE, NULL, ELT_F32, y);
    assert_fails(elt_apply(&fill), ELT_ERROR_ARGUMENT, "params");
    assert_fails(elt_explain(&fill, NULL), ELT_ERROR_ARGUMENT, "explanation");
    assert_fails(elt_load_table(NULL), ELT_ERROR_ARGUMENT, "path");
    assert_fails(elt_load_table_memory(NULL, 1), ELT_ERROR_ARGUMENT, "text");
    assert_fails(elt_load_plugin(NULL), ELT_ERROR_ARGUMENT, "path");
    assert_fails(elt_find_op("sin", NULL), ELT_ERROR_ARGUMENT, "id");
    assert_fails(elt_op_name(ELT_OP_SIN, NULL), ELT_ERROR_ARGUMENT, "name");
    assert_fails(elt_result_dtype(ELT_OP_SIN, ELT_F32, NULL), ELT_ERROR_ARGUMENT, "result");
    assert_ok(elt_sin_f32(0, NULL, NULL));
}

static void partial_overlap(void **state) {
    (void)state;
    assert_fails(elt_sin_f32(N, y, y + 1), ELT_ERROR_OVERLAP, "sin on f32: the output overlaps");
    assert_fails(elt_sin_f32(N, y + N - 1, y), ELT_ERROR_OVERLAP, "overlaps the input");
    assert_fails(elt_tanh_backward_f32(N, y, y + 1, y), ELT_ERROR_OVERLAP, "second input");
    assert_fails(elt_abs_c64(N, (elt_c64 *)y, y), ELT_ERROR_OVERLAP, "abs on c64");
    assert_fails(elt_real_backward_f32(N, y + N, (elt_c64 *)y), ELT_ERROR_OVERLAP, "overlaps");

    elt_call call = make_call(ELT_OP_SIN, N, ELT_F32, y + N - 1, ELT_F32, y);
    call.in[0].stride = -1;
    assert_fails(elt_apply(&call), ELT_ERROR_OVERLAP, "overlaps");
    call.in[0] = (elt_input){y, ELT_F32, 0};
    assert_fails(elt_apply(&call), ELT_ERROR_OVERLAP, "overlaps");
}

static void unknown_names_and_ids(void **state) {
    (void)state;
    int32_t id;
    assert_fails(elt_find_op("sine", &id), ELT_ERROR_UNKNOWN, "op 'sine' is not registered");
    assert_fails(elt_find_dtype("c32", &id), ELT_ERROR_UNKNOWN, "dtype 'c32' is not registered");
    assert_fails(elt_find_op("a\nb", &id), ELT_ERROR_UNKNOWN, "'a?b'");
    assert_fails(elt_pin(ELT_OP_SIN, ELT_F32, "quick"), ELT_ERROR_UNKNOWN, "no variant 'quick'");
    static const int32_t bad_ids[] = {0, -1, 999};
    for (size_t i = 0; i < COUNT_OF(bad_ids); i++) {
        elt_call call = make_call(bad_ids[i], N, ELT_F32, x, ELT_F32, y);
        assert_fails(elt_apply(&call), ELT_ERROR_UNKNOWN, "op ");
        call = make_call(ELT_OP_SIN, N, bad_ids[i], x, ELT_F32, y);
        assert_fails(elt_apply(&call), ELT_ERROR_UNKNOWN, "sin: the input's dtype");
        call = make_call(ELT_OP_SIN, N, ELT_F32, x, bad_ids[i], y);
        assert_fails(elt_apply(&call), ELT_ERROR_UNKNOWN, "sin: the output's dtype");
        assert_fails(elt_pin(ELT_OP_SIN, bad_ids[i], NULL), ELT_ERROR_UNKNOWN, "dtype");
    }
}

static void unsupported_pairs_and_casts(void **state) {
    (void)state;
    assert_fails(elt_erfc_c64(N, (elt_c64 *)x, (elt_c64 *)y), ELT_ERROR_UNSUPPORTED,
                 "erfc is not defined on c64");
    elt_call call = make_call(ELT_OP_SIN, N, ELT_F32, x, ELT_I32, y);
    assert_fails(elt_apply(&call), ELT_ERROR_CAST,
                 "sin on f32 gives f32, which does not cast safely to i32");
    call = make_call(ELT_OP_SIN, N, ELT_C64, x, ELT_F64, y);
    assert_fails(elt_apply(&call), ELT_ERROR_CAST, "sin on c64");
    call = make_call(ELT_OP_SIN, N, ELT_F64, x, ELT_F32, y);
    assert_fails(elt_apply(&call), ELT_ERROR_CAST, "sin on f64");
    call = make_call(ELT_OP_SIN, N, ELT_I32, x, ELT_I64, y);
    assert_fails(elt_apply(&call), ELT_ERROR_CAST, "sin on i32 gives f32");
}

static void values_out_of_range(void **state) {
    (void)state;
    const elt_call good = make_call(ELT_OP_SIN, N, ELT_F32, x, ELT_F32, y);
    elt_call bad[] = {good, good, good, good, good, good};
    static const char *const messages[] = {"sin on f32: the output's stride is 0",
                                           "address space",
                                           "tier 9",
                                           "device 9",
                                           "threads",
                                           "elt_call.size"};
    bad[0].out.stride = 0;
    bad[1].in[0].stride = INT64_MIN;
    bad[2].tier = (elt_tier)9;
    bad[3].device = (elt_device)9;
    bad[4].threads = -1;
    bad[5].size = 0;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_fails(elt_apply(&bad[i]), ELT_ERROR_ARGUMENT, messages[i]);

    assert_fails(elt_sin_f32(SIZE_MAX, x, y), ELT_ERROR_ARGUMENT, "address space");
    assert_fails(elt_sin_f32(((size_t)1 << 62) + 1, x, y), ELT_ERROR_ARGUMENT, "address space");
    const elt_nan_to_num_params unsized = {0, 1, 2, 3};
    assert_fails(elt_nan_to_num_f32(N, x, y, &unsized), ELT_ERROR_ARGUMENT, "params.size");
    assert_fails(elt_set_threads(0), ELT_ERROR_ARGUMENT, "threads");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, fill_arrays, check_untouched)
    const struct CMUnitTest tests[] = {
        TEST(null_pointers), TEST(partial_overlap), TEST(unknown_names_and_ids),
        TEST(unsupported_pairs_and_casts), TEST(values_out_of_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
