/* The typed calls, the edges of the contract, and what is refused. */
#include <math.h>

#include "runtime/arrays/cast.h"
#include "tests/reductions/views.h"

static elt_status reduce(elt_op op, const view *x, int32_t axis, const view *y) {
    elt_call call = ELT_CALL_INIT;
    call.op = op;
    return elt_reduce_tensors(&call, (const DLManagedTensor *[]){&x->managed}, 1, &axis, 1,
                              &y->managed, 0);
}

static void typed_calls_take_dense_rows(void **state) {
    (void)state;
    const float x[] = {1, 2, 3, -4, 0, 4}, weight[] = {1, 2, 3}, bias[] = {10, 20, 30};
    float y[6];
    assert_ok(elt_sum_f32(2, 3, x, y));
    assert_memory_equal(y, ((float[]){6, 0}), 2 * sizeof *y);
    assert_ok(elt_dot_f32(2, 3, x, x, y));
    assert_memory_equal(y, ((float[]){14, 32}), 2 * sizeof *y);
    assert_ok(elt_min_f32(3, 2, x, y));
    assert_memory_equal(y, ((float[]){1, -4, 0}), 3 * sizeof *y);
    const elt_norm_params params = {sizeof params, 16.0 / 3};
    assert_ok(elt_layer_norm_f32(2, 3, x, weight, bias, y, &params));
    assert_memory_equal(y + 3, ((float[]){9, 20, 33}), 3 * sizeof *y);
    assert_ok(elt_rms_norm_f32(2, 3, x, NULL, y, &params));
    assert_memory_equal(y + 3, ((float[]){-1, 0, 1}), 3 * sizeof *y);

    const elt_c64 z[] = {{1, 2}, {3, 4}};
    elt_c64 product;
    assert_ok(elt_dot_c64(1, 2, z, z, &product));
    assert_true(product.re == -10 && product.im == 28);
}

static void a_lone_element_has_all_the_weight(void **state) {
    (void)state;
    for (int i = -3000; i < 3000; i++) {
        const float x[] = {-INFINITY, (float)i * 0.37f, -INFINITY};
        float y[3];
        assert_ok(elt_softmax_f32(1, 3, x, y));
        assert_memory_equal(y, ((float[]){0, 1, 0}), sizeof y);
        assert_ok(elt_log_softmax_f32(1, 3, x, y));
        assert_memory_equal(y, ((float[]){-INFINITY, 0, -INFINITY}), sizeof y);
        assert_ok(elt_logsumexp_f32(1, 3, x, y));
        assert_true(y[0] == x[1]);
    }
}

static void a_lone_double_has_it_among_many_masked(void **state) {
    (void)state;
    enum { N = 200 };
    double x[N], y[N];
    for (int round = -3000; round < 3000; round++) {
        const int lone = (round + 3000) % N;
        for (int i = 0; i < N; i++)
            x[i] = i == lone ? round * 0.73 : -INFINITY;
        assert_ok(elt_softmax_f64(1, N, x, y));
        for (int i = 0; i < N; i++)
            assert_true(y[i] == (i == lone));
        assert_ok(elt_log_softmax_f64(1, N, x, y));
        assert_true(y[lone] == 0);
    }
}

static void a_nan_counts_in_any_place(void **state) {
    (void)state;
    enum { LONGEST = 200 };
    float x[LONGEST] = {0}, y[LONGEST];
    for (size_t n = 1; n <= LONGEST; n++)
        for (size_t place = 0; place < n; x[place++] = 0) {
            x[place] = NAN;
            assert_ok(elt_max_f32(1, n, x, y));
            assert_true(isnan(y[0]));
            assert_ok(elt_softmax_f32(1, n, x, y));
            assert_true(isnan(y[0]) && isnan(y[n - 1]));
        }
}

/* Every bf16 is a bias, beside elements that are normalised to exactly 1 and -1. Many sums are
 * ties. */
static void bf16_rows_are_those_of_f32_rounded_once(void **state) {
    (void)state;
    enum { N = 1 << 16 };
    static elt_bf16 x[N], bias[N], y[N], rounded[N];
    static float wide_x[N], wide_bias[N], wide_y[N];
    for (size_t i = 0; i < N; i++) {
        x[i] = i / 2 % 2 ? 0x3f80 : 0xbf80;
        bias[i] = (elt_bf16)i;
    }
    elt_cast(N, ELT_BF16, x, ELT_F32, wide_x);
    elt_cast(N, ELT_BF16, bias, ELT_F32, wide_bias);
    const elt_norm_params params = {sizeof params, 0};
    assert_ok(elt_layer_norm_bf16(1, N, x, NULL, bias, y, &params));
    assert_ok(elt_layer_norm_f32(1, N, wide_x, NULL, wide_bias, wide_y, &params));
    elt_cast(N, ELT_F32, wide_y, ELT_BF16, rounded);
    for (size_t i = 0; i < N; i++)
        assert_true(isnan(wide_y[i]) ? (y[i] & 0x7fff) > 0x7f80 : y[i] == rounded[i]);
}

static void an_infinity_leaves_the_others_no_share(void **state) {
    (void)state;
    const float x[] = {INFINITY, 1, -INFINITY, INFINITY, 1, NAN, -INFINITY, -INFINITY, -INFINITY};
    float y[9];
    assert_ok(elt_log_softmax_f32(3, 3, x, y));
    for (int i = 0; i < 9; i++)
        assert_true(i == 1 || i == 2 ? y[i] == -INFINITY : isnan(y[i]));
    assert_ok(elt_logsumexp_f32(3, 3, x, y));
    assert_true(y[0] == INFINITY && isnan(y[1]) && y[2] == -INFINITY);
}

static void empty_rows_have_their_limits(void **state) {
    (void)state;
    double y[2] = {7, 7};
    assert_fails(elt_max_f64(2, 0, NULL, y), ELT_ERROR_ARGUMENT, "max: a row is empty");
    assert_ok(elt_max_f64(0, 5, NULL, NULL));
    assert_ok(elt_softmax_f64(2, 0, NULL, NULL));
    assert_true(y[0] == 7 && y[1] == 7);
    assert_ok(elt_sum_f64(2, 0, NULL, y));
    assert_true(y[0] == 0 && y[1] == 0);
    assert_ok(elt_mean_f64(2, 0, NULL, y));
    assert_true(isnan(y[1]));

    view x, out;
    make_view(&x, ELT_F16, 3, (int64_t[]){2, 0, 3}, NULL);
    make_view(&out, ELT_F32, 2, (int64_t[]){2, 3}, NULL);
    assert_ok(reduce(ELT_OP_LOGSUMEXP, &x, 1, &out));
    assert_true(*(float *)element_of(&out, 5) == -INFINITY);
    assert_fails(reduce(ELT_OP_MIN, &x, 1, &out), ELT_ERROR_ARGUMENT, "a row is empty");
    free(x.memory);
    free(out.memory);
}

static void twenty_million_terms_lose_nothing(void **state) {
    (void)state;
    enum { N = 20000000, PERIOD = 1000 };
    float *x = allocate(N, sizeof *x), sum, mean;
    double period_sum = 0;
    for (size_t i = 0; i < N; i++)
        x[i] = 0.1f + (float)(i % PERIOD) / 7;
    for (size_t i = 0; i < PERIOD; i++)
        period_sum += x[i];
    assert_ok(elt_sum_f32(1, N, x, &sum));
    assert_ok(elt_mean_f32(1, N, x, &mean));
    assert_true(sum == (float)(period_sum * N / PERIOD) && mean == (float)(period_sum / PERIOD));
    free(x);
}

/* A row that repeats one element needs no memory. */
static void a_row_may_pass_two_to_the_31(void **state) {
    (void)state;
    const float one = 1;
    double sum;
    elt_call call = make_call(ELT_OP_SUM, ((size_t)1 << 31) + 1024, ELT_F32, &one, ELT_F64, &sum);
    call.in[0].stride = 0;
    assert_ok(elt_apply(&call));
    assert_true(sum == (double)call.n);
}

static void faults_leave_the_output_alone(void **state) {
    (void)state;
    float x[12] = {1, 2, 3, 4, 5, 6};
    assert_fails(elt_sum_f32(2, 3, x, x + 5), ELT_ERROR_OVERLAP,
                 "sum: the output overlaps the input");
    assert_fails(elt_sum_f32(2, 3, x, x), ELT_ERROR_OVERLAP, "overlaps");
    assert_fails(elt_softmax_f32(2, 3, x, x + 1), ELT_ERROR_OVERLAP, "overlaps");
    assert_fails(elt_rms_norm_f32(2, 3, x, x + 9, x + 6, NULL), ELT_ERROR_OVERLAP, "the weight");
    assert_fails(elt_dot_f32(2, 3, x, NULL, x + 6), ELT_ERROR_ARGUMENT, "second input");
    assert_fails(elt_sum_f32(SIZE_MAX / 2, 3, x, x + 6), ELT_ERROR_ARGUMENT, "address space");
    assert_fails(elt_rms_norm_f32(2, 3, x, NULL, x + 6, &(elt_norm_params){0}), ELT_ERROR_ARGUMENT,
                 "params.size");
    assert_fails(elt_max_c64(1, 1, (elt_c64 *)x, (elt_c64 *)x + 3), ELT_ERROR_UNSUPPORTED,
                 "complex");
    assert_memory_equal(x, ((float[12]){1, 2, 3, 4, 5, 6}), sizeof x);

    view in, out;
    make_view(&in, ELT_F32, 2, (int64_t[]){2, 3}, NULL);
    make_view(&out, ELT_F32, 1, (int64_t[]){2}, NULL);
    *(float *)out.memory = 7;
    assert_fails(reduce(ELT_OP_SUM, &in, 2, &out), ELT_ERROR_ARGUMENT,
                 "axis 2 is out of range for 2 dimensions");
    assert_fails(reduce(ELT_OP_SUM, &in, 0, &out), ELT_ERROR_ARGUMENT, "the input's shape");
    assert_fails(reduce(ELT_OP_SOFTMAX, &in, 1, &out), ELT_ERROR_ARGUMENT, "the input's shape");
    assert_fails(reduce(ELT_OP_SIN, &in, 1, &out), ELT_ERROR_ARGUMENT, "no reduction");
    out.strides[0] = 0;
    assert_fails(reduce(ELT_OP_SUM, &in, 1, &out), ELT_ERROR_OVERLAP, "overlap each other");
    in.managed.dl_tensor.device.device_type = out.managed.dl_tensor.device.device_type = kDLCUDA;
    assert_fails(reduce(ELT_OP_SUM, &in, 1, &out), ELT_ERROR_UNSUPPORTED, "only on the CPU");
    assert_true(*(float *)out.memory == 7);
    free(in.memory);
    free(out.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(typed_calls_take_dense_rows),
                                       cmocka_unit_test(a_lone_element_has_all_the_weight),
                                       cmocka_unit_test(a_lone_double_has_it_among_many_masked),
                                       cmocka_unit_test(a_nan_counts_in_any_place),
                                       cmocka_unit_test(bf16_rows_are_those_of_f32_rounded_once),
                                       cmocka_unit_test(an_infinity_leaves_the_others_no_share),
                                       cmocka_unit_test(empty_rows_have_their_limits),
                                       cmocka_unit_test(twenty_million_terms_lose_nothing),
                                       cmocka_unit_test(a_row_may_pass_two_to_the_31),
                                       cmocka_unit_test(faults_leave_the_output_alone)};
    return elt_init() != ELT_OK || cmocka_run_group_tests(tests, NULL, NULL);
}
