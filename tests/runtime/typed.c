/* Typed calls reach the same kernels as the generic call, with the right arguments. */
#include <math.h>

#include "bench/random.h"
#include "tests/runtime/support.h"
#include "variants/narrow.h"

enum { N = 37 };
static elt_c128 first[N], second[N], typed_out[N], generic_out[N];

static void matches_generic(elt_op op, elt_dtype dtype, elt_status typed_status) {
    elt_call call = make_call(op, N, dtype, first, ELT_DTYPE_NONE, generic_out);
    call.in[1].data = second;
    call.params = op == ELT_OP_FILL ? first : NULL;
    assert_int_equal(elt_result_dtype(op, dtype, &call.out.dtype), typed_status);
    if (typed_status == ELT_OK)
        assert_ok(elt_apply(&call));
    assert_memory_equal(typed_out, generic_out, sizeof typed_out);
}

#define ARGUMENTS_MAP(T) N, (void *)first, (void *)typed_out
#define ARGUMENTS_PART ARGUMENTS_MAP
#define ARGUMENTS_LIFT ARGUMENTS_MAP
#define ARGUMENTS_BINARY(T) N, (void *)first, (void *)second, (void *)typed_out
#define ARGUMENTS_FILL(T) N, *(T *)memcpy(&(T){0}, first, sizeof(T)), (void *)typed_out
#define ARGUMENTS_REPLACE(T) ARGUMENTS_MAP(T), NULL
#define TRY_ALL(ID, name, form, ...)                                                       \
    matches_generic(ELT_OP_##ID, ELT_BF16, elt_##name##_bf16(ARGUMENTS_##form(elt_bf16))); \
    matches_generic(ELT_OP_##ID, ELT_F16, elt_##name##_f16(ARGUMENTS_##form(elt_f16)));    \
    matches_generic(ELT_OP_##ID, ELT_F32, elt_##name##_f32(ARGUMENTS_##form(float)));      \
    matches_generic(ELT_OP_##ID, ELT_F64, elt_##name##_f64(ARGUMENTS_##form(double)));     \
    matches_generic(ELT_OP_##ID, ELT_C64, elt_##name##_c64(ARGUMENTS_##form(elt_c64)));    \
    matches_generic(ELT_OP_##ID, ELT_C128, elt_##name##_c128(ARGUMENTS_##form(elt_c128)));

static void every_typed_call(void **state) {
    (void)state;
    random_source random = {2};
    for (int i = 0; i < N; i++) {
        first[i] = (elt_c128){random_between(&random, -1, 1), random_between(&random, -1, 1)};
        second[i] = (elt_c128){random_between(&random, -1, 1), random_between(&random, -1, 1)};
    }
    assert_ok(elt_init());
    ELT_OPS(TRY_ALL)

    /* The typed calls have default replacements of their own. */
    first[0] = (elt_c128){INFINITY, -INFINITY};
    memcpy(&first[1], (float[]){INFINITY, -INFINITY}, 8);
    memcpy(&first[2], (uint16_t[]){0x7f80, 0xff80, 0x7c00, 0xfc00}, 8);
    TRY_ALL(NAN_TO_NUM, nan_to_num, REPLACE, )
}

static void in_place_and_side_by_side(void **state) {
    (void)state;
    float v[4] = {1, 2, 0, 0};
    assert_ok(elt_exp2_f32(2, v, v));
    assert_ok(elt_exp2_f32(2, v, v + 2));
    assert_memory_equal(v, ((float[]){2, 4, 4, 16}), sizeof v);
}

static void replacements_round_once(void **state) {
    (void)state;
    const elt_bf16 x[] = {0x7fc0, 0x7f80, 0xff80, 0x3f80};
    elt_bf16 y[4];
    assert_ok(elt_nan_to_num_bf16(4, x, y, NULL));
    assert_memory_equal(y, ((elt_bf16[]){0, 0x7f7f, 0xff7f, 0x3f80}), sizeof y);

    /* Just above a tie: by way of f32 it would round down to 1. */
    elt_nan_to_num_params params = ELT_NAN_TO_NUM_PARAMS_INIT;
    params.nan = 1 + 0x1p-8 + 0x1p-40;
    params.posinf = INFINITY;
    assert_ok(elt_nan_to_num_bf16(4, x, y, &params));
    assert_memory_equal(y, ((elt_bf16[]){0x3f81, 0x7f80, 0xff7f, 0x3f80}), sizeof y);

    random_source random = {3};
    for (int i = 0; i < 20000; i++) {
        params.nan = ldexp(random_between(&random, -1, 1), (int)random_below(&random, 50) - 30);
        const elt_f16 nan = 0x7e00;
        assert_ok(elt_nan_to_num_f16(1, &nan, y, &params));
        assert_int_equal(y[0], round_to_f16(params.nan));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_typed_call),
                                       cmocka_unit_test(in_place_and_side_by_side),
                                       cmocka_unit_test(replacements_round_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
