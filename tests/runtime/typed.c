/* Typed calls reach the same kernels as the generic call, with the right arguments. */
#include <math.h>

#include "support/random.h"
#include "tests/runtime/support.h"
#include "variants/narrow.h"

enum { N = 37 };
static elt_c128 inputs[ELT_MAX_INPUTS][N];
static elt_c128 typed_out[ELT_MAX_OUTPUTS][N], generic_out[ELT_MAX_OUTPUTS][N];

static void matches_generic(elt_op op, elt_dtype dtype, elt_status typed_status) {
    elt_call call;
    const bool is_defined =
        make_any_call(op, dtype, N, inputs, generic_out, sizeof *generic_out, &call);
    assert_int_equal(typed_status, is_defined ? ELT_OK : ELT_ERROR_UNSUPPORTED);
    call.in[1].data = inputs[1];
    call.third_in.data = inputs[2];
    if (is_defined)
        assert_ok(elt_apply(&call));
    assert_memory_equal(typed_out, generic_out, sizeof typed_out);
}

#define IN(index, name, rule) , (void *)inputs[index]
#define OUT(index, name, rule) , (void *)typed_out[index]
#define PARAMS() , NULL
#define VALUE() , value

/* The first call of a cell takes the long way, and the second the short one. */
#define TRY(ID, function, form, dtype, T)                                                    \
    for (int call = 0; call < 2; call++) {                                                   \
        T value;                                                                             \
        memcpy(&value, inputs, sizeof value);                                                \
        memset(typed_out, 0, sizeof typed_out);                                              \
        memset(generic_out, 0, sizeof generic_out);                                          \
        matches_generic(ID, dtype, function(N ELT_OPERANDS_##form(IN, OUT, PARAMS, VALUE))); \
    }
#define DEFINE_TRIAL(ID, name, form, ...)                             \
    static void try_##name(void) {                                    \
        TRY(ELT_OP_##ID, elt_##name##_bf16, form, ELT_BF16, elt_bf16) \
        TRY(ELT_OP_##ID, elt_##name##_f16, form, ELT_F16, elt_f16)    \
        TRY(ELT_OP_##ID, elt_##name##_f32, form, ELT_F32, float)      \
        TRY(ELT_OP_##ID, elt_##name##_f64, form, ELT_F64, double)     \
        TRY(ELT_OP_##ID, elt_##name##_c64, form, ELT_C64, elt_c64)    \
        TRY(ELT_OP_##ID, elt_##name##_c128, form, ELT_C128, elt_c128) \
    }
ELT_OPS(DEFINE_TRIAL)
#define RUN_TRIAL(ID, name, ...) try_##name();

static void every_typed_call(void **state) {
    (void)state;
    random_source random = {2};
    for (int k = 0; k < ELT_MAX_INPUTS; k++)
        for (int i = 0; i < N; i++)
            inputs[k][i] =
                (elt_c128){random_between(&random, -1, 1), random_between(&random, -1, 1)};
    assert_ok(elt_init());
    ELT_OPS(RUN_TRIAL)
    TRY(ELT_OP_LOGICAL_AND, elt_logical_and_bool, BINARY, ELT_BOOL, uint8_t)
    TRY(ELT_OP_LOGICAL_OR, elt_logical_or_bool, BINARY, ELT_BOOL, uint8_t)
    TRY(ELT_OP_LOGICAL_NOT, elt_logical_not_bool, MAP, ELT_BOOL, uint8_t)

    /* The typed calls have default replacements of their own. */
    elt_c128 *first = inputs[0];
    first[0] = (elt_c128){INFINITY, -INFINITY};
    memcpy(&first[1], (float[]){INFINITY, -INFINITY}, 8);
    memcpy(&first[2], (uint16_t[]){0x7f80, 0xff80, 0x7c00, 0xfc00}, 8);
    try_nan_to_num();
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
