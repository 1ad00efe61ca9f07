/* Promotion, output casts and strides of the generic call. */
#include <math.h>

#include "runtime/arrays/cast.h"
#include "support/random.h"
#include "tests/runtime/support.h"

static elt_dtype result_of(elt_op op, elt_dtype input) {
    elt_dtype result;
    assert_ok(elt_result_dtype(op, input, &result));
    return result;
}

static void result_dtypes(void **state) {
    (void)state;
    assert_int_equal(result_of(ELT_OP_SIN, ELT_I64), ELT_F32);
    assert_int_equal(result_of(ELT_OP_ANGLE, ELT_BOOL), ELT_F32);
    assert_int_equal(result_of(ELT_OP_ABS, ELT_I8), ELT_I8);
    assert_int_equal(result_of(ELT_OP_ABS, ELT_C128), ELT_F64);
    assert_int_equal(result_of(ELT_OP_IMAG, ELT_F16), ELT_F16);
    assert_int_equal(result_of(ELT_OP_REAL_BACKWARD, ELT_BF16), ELT_C64);
    assert_int_equal(result_of(ELT_OP_IMAG_BACKWARD, ELT_F64), ELT_C128);
}

static void integers_promote(void **state) {
    (void)state;
    const int32_t x[] = {-7, 0, (1 << 24) + 1};
    float single[3];
    elt_call call = make_call(ELT_OP_ANGLE, 3, ELT_I32, x, ELT_F32, single);
    assert_ok(elt_apply(&call));
    assert_memory_equal(single, ((float[]){(float)M_PI, 0, 0}), sizeof single);

    double wide[3]; /* by way of f32, the last input would lose its 1 */
    call = make_call(ELT_OP_SIN, 3, ELT_I32, x, ELT_F64, wide);
    assert_ok(elt_apply(&call));
    assert_true(fabs(wide[2] - sin(x[2])) < 1e-15);

    const uint8_t truths[] = {0, 1, 255};
    call = make_call(ELT_OP_EXP2, 3, ELT_BOOL, truths, ELT_F32, single);
    assert_ok(elt_apply(&call));
    assert_memory_equal(single, ((float[]){1, 2, 2}), sizeof single);

    int64_t kept = -INT64_MAX;
    call = make_call(ELT_OP_ABS, 1, ELT_I64, &kept, ELT_I64, &kept);
    assert_ok(elt_apply(&call));
    assert_true(kept == INT64_MAX);
}

/* Each stands among small integers, which take a quicker way, and at every place in a vector. */
static void long_integers_round_once(void **state) {
    (void)state;
    enum { N = 41 };
    for (int bit = 0; bit < 64; bit++) {
        const uint64_t power = (uint64_t)1 << bit, past_tie = power + (power >> 24) + 1;
        const uint64_t cases[] = {power - 1, power, past_tie, -power, -power - 1, -past_tie};
        for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
            uint64_t x[N];
            for (int i = 0; i < N; i++)
                x[i] = i == bit % N ? cases[c] : (uint64_t)i;
            float singles[2][N];
            double doubles[2][N];
            for (int is_signed = 0; is_signed < 2; is_signed++) {
                elt_cast(N, is_signed ? ELT_I64 : ELT_U64, x, ELT_F32, singles[is_signed]);
                elt_cast(N, is_signed ? ELT_I64 : ELT_U64, x, ELT_F64, doubles[is_signed]);
            }
            for (int i = 0; i < N; i++) {
                assert_true(singles[0][i] == (float)x[i] && doubles[0][i] == (double)x[i]);
                assert_true(singles[1][i] == (float)(int64_t)x[i]);
                assert_true(doubles[1][i] == (double)(int64_t)x[i]);
            }
        }
    }
}

static void mixed_inputs_meet_in_a_common_dtype(void **state) {
    (void)state;
    const double g = 1 + 0x1p-40;
    const elt_c64 y = {0, 1};
    elt_c128 out;
    elt_call call = make_call(ELT_OP_TANH_BACKWARD, 1, ELT_F64, &g, ELT_C128, &out);
    call.in[1] = (elt_input){&y, ELT_C64, 1};
    assert_ok(elt_apply(&call));
    assert_true(out.re == 2 * g && out.im == 0);
}

static void safe_casts_keep_values(void **state) {
    (void)state;
    /* A row for each source, and a column for each target, in the order of their ids. */
    static const char *const safe[] = {"x.xxxx.........", ".xxxxx.........", "..xxxx.........",
                                       "...x.x.........", "....xx.........", ".....x.........",
                                       "xxxxxxxxxxxxxxx", "xxxxxx.xxxx....", "..xxxx..xxx....",
                                       "...x.x...xx....", "...x.x....x....", "xxxxxx..xxxxxxx",
                                       "..xxxx...xx.xxx", "...x.x....x..xx", "...x.x........x"};
    random_source random = {4};
    for (elt_dtype from = ELT_BF16; from <= ELT_U64; from++) {
        for (elt_dtype to = ELT_BF16; to <= ELT_U64; to++) {
            enum { N = 300 };
            uint64_t bits[2 * N];
            for (int i = 0; i < 2 * N; i++)
                bits[i] = random_bits(&random) & 0xbbbbbbbbbbbbbbbb; /* never a NaN */
            elt_c128 cast[N], direct[N], indirect[N];
            const elt_call call = make_call(ELT_OP_NAN_TO_NUM, N, from, bits, to, cast);
            assert_int_equal(elt_apply(&call),
                             safe[from - 1][to - 1] == 'x' ? ELT_OK : ELT_ERROR_CAST);
            if (!elt_casts_safely(from, to))
                continue;
            elt_cast(N, from, bits, ELT_C128, direct);
            elt_cast(N, to, cast, ELT_C128, indirect);
            assert_memory_equal(direct, indirect, sizeof direct);
        }
    }
}

/* Arrays of this many bytes take more than two blocks, whatever the dtype. */
enum { LONG = 700 * ELT_MAX_ELEMENT_BYTES, MAX_STRIDE = 3, ROOM = LONG * MAX_STRIDE + 1 };

static char *first_element(char *room, size_t n, size_t bytes, int64_t stride,
                           size_t misalignment) {
    return room + misalignment + (stride < 0 ? (n - 1) * (size_t)-stride * bytes : 0);
}

static void check_strides(elt_op op, elt_dtype dtype, elt_dtype result, random_source *random) {
    static _Alignas(16) char in[2][ROOM], out[ROOM], expected[ROOM];
    static _Alignas(16) char packed_in[2][LONG], packed_out[LONG];
    const size_t in_bytes = elt_dtype_info(dtype)->bytes, out_bytes = elt_dtype_info(result)->bytes;
    const size_t n = LONG / (in_bytes > out_bytes ? in_bytes : out_bytes);
    elt_call strided = make_call(op, n, dtype, NULL, result, NULL);
    elt_call packed = make_call(op, n, dtype, NULL, result, packed_out);
    strided.params = packed.params = op == ELT_OP_FILL ? in[0] : NULL;

    for (int i = 0; i < 2; i++) {
        const int64_t stride = (int64_t)random_below(random, 2 * MAX_STRIDE + 1) - MAX_STRIDE;
        for (size_t byte = 0; byte < ROOM; byte++) /* below 1 in every dtype, so no NaN results */
            in[i][byte] = (char)(0x30 + random_below(random, 12));
        const char *data = first_element(in[i], n, in_bytes, stride, random_below(random, 2));
        for (ptrdiff_t k = 0; k < (ptrdiff_t)n; k++)
            memcpy(packed_in[i] + k * in_bytes, data + k * stride * (ptrdiff_t)in_bytes, in_bytes);
        strided.in[i] = (elt_input){data, dtype, stride};
        packed.in[i].data = packed_in[i];
    }
    const int64_t stride = (int64_t[]){-3, -1, 1, 2}[random_below(random, 4)];
    const size_t misalignment = random_below(random, 2);
    strided.out =
        (elt_output){first_element(out, n, out_bytes, stride, misalignment), result, stride};

    memset(out, 0x55, ROOM);
    memset(expected, 0x55, ROOM);
    assert_ok(elt_apply(&strided));
    assert_ok(elt_apply(&packed));
    for (ptrdiff_t k = 0; k < (ptrdiff_t)n; k++)
        memcpy(first_element(expected, n, out_bytes, stride, misalignment) +
                   k * stride * (ptrdiff_t)out_bytes,
               packed_out + k * out_bytes, out_bytes);
    if (memcmp(out, expected, ROOM) != 0)
        fail_msg("%s on %s", elt_op_info(op)->name, elt_dtype_info(dtype)->name);
}

static void strides_and_misalignment_change_no_bit(void **state) {
    (void)state;
    random_source random = {5};
    assert_ok(elt_init());
    for (elt_op op = 1; op < elt_op_end(); op++) {
        if (elt_op_info(op)->inputs > 2 || elt_op_info(op)->outputs > 1 || elt_is_reduction(op))
            continue; /* tests/kernels/independence.c and tests/reductions have these */
        for (elt_dtype dtype = 1, result; dtype < elt_dtype_end(); dtype++)
            for (int trial = 0; trial < 3 && elt_result_dtype(op, dtype, &result) == ELT_OK;
                 trial++)
                check_strides(op, dtype, result, &random);
    }
}

static void interleaved_and_in_place_views(void **state) {
    (void)state;
    float v[] = {1, 0, 2, 0, 3, 0};
    elt_call call = make_call(ELT_OP_EXP2, 3, ELT_F32, v, ELT_F32, v + 1);
    call.in[0].stride = call.out.stride = 2;
    assert_ok(elt_apply(&call));
    assert_memory_equal(v, ((float[]){1, 2, 2, 4, 3, 8}), sizeof v);

    int32_t whole[] = {0, 1, 2};
    call = make_call(ELT_OP_EXP2, 3, ELT_I32, whole, ELT_F32, whole);
    assert_ok(elt_apply(&call));
    assert_memory_equal(whole, ((float[]){1, 2, 4}), sizeof whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(result_dtypes),
                                       cmocka_unit_test(integers_promote),
                                       cmocka_unit_test(long_integers_round_once),
                                       cmocka_unit_test(mixed_inputs_meet_in_a_common_dtype),
                                       cmocka_unit_test(safe_casts_keep_values),
                                       cmocka_unit_test(strides_and_misalignment_change_no_bit),
                                       cmocka_unit_test(interleaved_and_in_place_views)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
