/* Promotion, casts, strides and odd addresses give on a device what they give on the CPU. */
#include "support/random.h"
#include "tests/cuda/support.h"

enum { N = 40, MOST_STRIDE = 2, BYTES = 16 * (MOST_STRIDE * N + 1) };

static _Alignas(16) unsigned char in[BYTES], expected[BYTES], found[BYTES];

static char *first_element(unsigned char *array, elt_dtype dtype, int stride, size_t offset) {
    return (char *)array + offset +
           (stride < 0 ? (size_t)-stride * (N - 1) * elt_dtype_info(dtype)->bytes : 0);
}

/* False if neither takes the call. */
static bool compare(elt_op op, elt_dtype from, elt_dtype to, random_source *random) {
    static const int strides[] = {1, -1, 2, -2, 0};
    const int in_stride = strides[random_bits(random) % 5];
    const int out_stride = strides[random_bits(random) % 4];
    const size_t in_offset = random_bits(random) % 16, out_offset = random_bits(random) % 16;
    /* No byte pattern of a float is then a NaN, whose bits are not promised. */
    for (size_t i = 0; i < BYTES; i++)
        in[i] = (unsigned char)random_bits(random) & (from < ELT_BOOL ? 0xbb : 0xff);
    memset(expected, 0x55, BYTES);
    memset(found, 0x55, BYTES);

    elt_call call = make_call(op, N, from, first_element(in, from, in_stride, in_offset), to,
                              first_element(expected, to, out_stride, out_offset));
    call.in[0].stride = call.in[1].stride = in_stride;
    call.out.stride = out_stride;
    call.params = op == ELT_OP_FILL ? in : NULL;
    call.tier = ELT_TIER_REPRODUCIBLE;
    const elt_status status = elt_apply(&call);

    call = on_device(ELT_DEVICE_CUDA, 0, call);
    call.out.data = first_element(found, to, out_stride, out_offset);
    assert_int_equal(elt_apply(&call), status);
    if (memcmp(found, expected, BYTES) != 0)
        fail_msg("%s from %s to %s differs", elt_op_info(op)->name, elt_dtype_info(from)->name,
                 elt_dtype_info(to)->name);
    return status == ELT_OK;
}

static void every_pair_of_dtypes(void **state) {
    (void)state;
    static const elt_op ops[] = {ELT_OP_CONJ, ELT_OP_ABS,           ELT_OP_ANGLE,
                                 ELT_OP_FILL, ELT_OP_REAL_BACKWARD, ELT_OP_TANH_BACKWARD};
    random_source random = {7};
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        int taken = 0;
        for (elt_dtype from = ELT_BF16; from <= ELT_U64; from++)
            for (elt_dtype to = ELT_BF16; to <= ELT_U64; to++)
                for (int round = 0; round < 4; round++)
                    taken += compare(ops[i], from, to, &random);
        assert_true(taken >= 4 * ELT_U64);
    }
}

/* By way of a double, this would round to a tie first, and then down. */
static void integers_round_once(void **state) {
    (void)state;
    const int64_t x = ((int64_t)1 << 60) + ((int64_t)1 << 36) + 1;
    elt_c64 y;
    const elt_call call =
        on_device(ELT_DEVICE_CUDA, 0, make_call(ELT_OP_REAL_BACKWARD, 1, ELT_I64, &x, ELT_C64, &y));
    assert_ok(elt_apply(&call));
    assert_true(y.re == 0x1.000002p60f);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_pair_of_dtypes),
                                       cmocka_unit_test(integers_round_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
