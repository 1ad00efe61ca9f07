/* A sliced or broadcast tensor on a GPU takes one launch, of the vector kernel if it can. */
#include <dlpack/dlpack.h>

#include "elemtune/dlpack.h"
#include "tests/cuda/support.h"

enum { PLANES = 3, ROWS = 5, COLUMNS = 7, PITCH = 11, SIZE = PLANES * ROWS * COLUMNS };

static DLManagedTensor tensor(float *data, int64_t *strides, DLDeviceType device) {
    static int64_t shape[] = {PLANES, ROWS, COLUMNS};
    return (DLManagedTensor){
        .dl_tensor = {data, {device, 0}, 3, {kDLFloat, 32, 1}, shape, strides, 0}};
}

static void run(elt_op op, DLDeviceType device, float results[2][2 * SIZE],
                emulated_stream *stream) {
    static float x[PLANES * (ROWS + 1) * PITCH];
    for (size_t i = 0; i < COUNT_OF(x); i++)
        x[i] = (float)(i + 1) / 64;
    int64_t sliced[] = {(int64_t)(ROWS + 1) * PITCH, -PITCH, 1}, column[] = {0, 1, 0},
            turned[] = {2, 2L * PLANES, 2L * PLANES * ROWS};
    const DLManagedTensor a = tensor(x + (ptrdiff_t)ROWS * PITCH, sliced, device),
                          b = tensor(x, column, device);
    const DLManagedTensor first = tensor(results[0], NULL, device),
                          second = tensor(results[1], turned, device);
    elt_call call = ELT_CALL_INIT;
    call.op = op;
    call.tier = ELT_TIER_REPRODUCIBLE;
    call.stream = stream;
    const elt_op_def *def = elt_op_info(op);
    assert_ok(elt_apply_tensors(&call, (const DLManagedTensor *[]){&a, &b}, def->inputs,
                                (const DLManagedTensor *[]){&first, &second}, def->outputs, 0));
}

static void one_launch_gives_the_bits_of_the_cpu(void **state) {
    (void)state;
    static const elt_op ops[] = {ELT_OP_POW, ELT_OP_SINCOS};
    assert_ok(elt_init());
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        float expected[2][2 * SIZE] = {{0}}, found[2][2 * SIZE] = {{0}};
        emulated_stream stream = {0};
        run(ops[i], kDLCPU, expected, NULL);
        run(ops[i], kDLCUDA, found, &stream);
        assert_int_equal(stream.launches, 1);
        assert_memory_equal(found, expected, sizeof found);
    }
}

/* Of a product of two f32 matrices, whose second has these strides. Nothing runs. */
static size_t packets_of(int64_t rows, int64_t columns, int64_t row_stride, int64_t column_stride) {
    int64_t shape[] = {rows, columns}, strides[] = {row_stride, column_stride};
    DLManagedTensor operands[3];
    for (uintptr_t k = 0; k < 3; k++)
        operands[k].dl_tensor = (DLTensor){(void *)((k + 1) << 40), /* NOLINT */
                                           {kDLCUDA, 0},
                                           2,
                                           {kDLFloat, 32, 1},
                                           shape,
                                           k == 1 ? strides : NULL,
                                           0};
    emulated_stream stream = {.capturing = true};
    elt_call call = ELT_CALL_INIT;
    call.op = ELT_OP_MULTIPLY;
    call.stream = &stream;
    assert_ok(elt_apply_dlpack(&call, &operands[0], &operands[1], &operands[2], 0));
    assert_int_equal(stream.launches, 1);
    return stream.packets;
}

static void scalars_and_aligned_rows_are_vectorised(void **state) {
    (void)state;
    assert_int_equal(packets_of(999, 1001, 0, 0), 999 * 1001 / 4);
    assert_int_equal(packets_of(999, 1000, 0, 1), 999 * 250);
    assert_int_equal(packets_of(999, 1000, 1, 0), 999 * 250);
    assert_int_equal(packets_of(999, 1000, 2000, 1), 999 * 250);
    assert_int_equal(packets_of(999, 1000, 1001, 1), 0);
    assert_int_equal(packets_of(999, 1001, 0, 1), 0);
    assert_int_equal(packets_of(999, 1000, 1, 999), 0);
    assert_int_equal(packets_of(INT32_MAX, 4, 0, 1), INT32_MAX);
    assert_int_equal(packets_of(INT32_MAX + 1L, 4, 0, 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_launch_gives_the_bits_of_the_cpu),
                                       cmocka_unit_test(scalars_and_aligned_rows_are_vectorised)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
