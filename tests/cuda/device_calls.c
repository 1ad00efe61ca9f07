/* The generic call on a device: loading, streams, shapes, tables and failures. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/gpu/gpu.h"
#include "runtime/registry/rules.h"
#include "tests/cuda/support.h"

enum { N = 1 << 17 };
static _Alignas(16) float x[N + 4], y[N + 4];

static elt_call exp2_call(int32_t index, size_t n, emulated_stream *stream) {
    elt_call call =
        on_device(ELT_DEVICE_CUDA, index, make_call(ELT_OP_EXP2, n, ELT_F32, x, ELT_F32, y));
    call.stream = stream;
    return call;
}

static void cpu_calls_leave_the_module_alone(void **state) {
    (void)state;
    assert_ok(elt_exp2_f32(4, x, y));
    assert_null(blocking_calls());
}

static bool fails_with(const char *fault, const char *message) {
    setenv("EMULATED_FAULT", fault, 1);
    const elt_call call = exp2_call(0, 4, NULL);
    y[0] = 5;
    for (int attempt = 0; attempt < 2; attempt++)
        if (elt_apply(&call) != ELT_ERROR_DEVICE || !strstr(elt_last_error(), message) || y[0] != 5)
            return false;
    return elt_exp2_f32(4, x, y) == ELT_OK && y[0] == 1;
}

/* A GPU that failed to open stays so, and each fault therefore gets a process. */
static void each_failure_names_its_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"driver", "no NVIDIA driver is installed"},
        {"old-driver", "the NVIDIA driver is for CUDA 11, and the module needs 13"},
        {"device", "there is no CUDA device 0; the driver sees 0"},
        {"context", "starting the device failed"},
        {"image", "exp2 on f32, cuda-gridstride on cuda:0: the launch failed: no kernel image"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int status;
        if (fork() == 0)
            _exit(!fails_with(cases[i][0], cases[i][1]));
        wait(&status);
        if (status != 0)
            fail_msg("with the fault '%s', the error was not: %s", cases[i][0], cases[i][1]);
    }
    elt_call call = exp2_call(2, 4, NULL);
    assert_fails(elt_apply(&call), ELT_ERROR_DEVICE, "no CUDA device 2; the driver sees 2");
    call.device_index = -1;
    assert_fails(elt_apply(&call), ELT_ERROR_ARGUMENT, "device_index must be from 0");
}

static void a_call_is_one_launch_on_its_stream_and_device(void **state) {
    (void)state;
    emulated_stream stream = {.capturing = true};
    const elt_call call = exp2_call(1, N, &stream);
    y[0] = 5;
    assert_ok(elt_apply(&call));
    assert_int_equal(stream.launches, 1);
    assert_int_equal(stream.device, 1);
    assert_true(y[0] == 5);
    assert_int_equal(*blocking_calls(), 0);

    int32_t current;
    assert_ok(elt_cuda()->current(&current));
    assert_int_equal(current, 0);
    assert_int_equal(*emulated("emulated_contexts"), 1 << 1); /* none on GPU 0 */
}

static emulated_stream launch_of(elt_call call) {
    emulated_stream stream = {.capturing = true};
    call.stream = &stream;
    assert_ok(elt_apply(&call));
    return stream;
}

static void long_arrays_are_vectorised_where_they_allow_it(void **state) {
    (void)state;
    assert_int_equal(launch_of(exp2_call(0, 100, NULL)).packets, 0);
    elt_call call = exp2_call(0, N, NULL);
    assert_int_equal(launch_of(call).packets, N / 4);
    call.in[0].data = x + 1;
    assert_int_equal(launch_of(call).packets, 0);
    call.out.data = y + 1;
    assert_int_equal(launch_of(call).packets, N / 4 - 1);
    call.in[0].stride = 0;
    assert_int_equal(launch_of(call).packets, 0);
}

static void counts_pass_32_bits(void **state) {
    (void)state;
    elt_call call = exp2_call(0, (size_t)1 << 44, NULL);
    call.in[0].data = call.out.data = (void *)(uintptr_t)4096; /* NOLINT: nothing runs */
    const emulated_stream launch = launch_of(call);
    assert_int_equal(launch.packets, (size_t)1 << 42);
    assert_int_equal(launch.blocks, INT32_MAX);
}

static void rows_serve_their_own_model_alone(void **state) {
    (void)state;
    assert_ok(load_text(table_with(
        "{\"op\": \"exp2\", \"dtype\": \"f32\", \"device\": \"CUDA:Emulated GPU B\","
        " \"bands\": [{\"from\": 0, \"variant\": \"cuda-vector-b512-x2\"}]},"
        "{\"op\": \"sin\", \"dtype\": \"f32\", \"device\": \"cuda:Emulated GPU B\","
        " \"bands\": [{\"from\": 0, \"variant\": \"scalar\"}]}," ROW("cos", "f32",
                                                                     "cuda-gridstride"))));
    assert_int_equal(launch_of(exp2_call(1, N, NULL)).threads, 512);
    assert_string_equal(explain_call(exp2_call(0, N, NULL)).source, "default");

    const char *notes = explain(ELT_OP_EXP2, ELT_F32, N).notes;
    assert_contains(notes, "the variant 'scalar' cannot run here");
    assert_contains(notes, "the variant 'cuda-gridstride' cannot run here");
}

static void a_pin_holds_on_its_own_device(void **state) {
    (void)state;
    assert_ok(elt_pin(ELT_OP_EXP2, ELT_F32, "cuda-gridstride-b128-x4"));
    assert_int_equal(launch_of(exp2_call(0, N, NULL)).blocks, N / 512);
    assert_string_equal(explain(ELT_OP_EXP2, ELT_F32, N).source, "default");
    assert_ok(elt_pin(ELT_OP_EXP2, ELT_F32, NULL));
    assert_string_equal(explain_call(exp2_call(0, N, NULL)).source, "default");
}

static void every_cell_has_cuda_variants(void **state) {
    (void)state;
    for (elt_op op = 1; op < elt_op_end(); op++) {
        for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++) {
            elt_call call;
            if (elt_is_reduction(op) || !elt_first_variant(op, dtype) ||
                !make_any_call(op, dtype, N, NULL, NULL, 0, &call))
                continue;
            assert_contains(explain_call(on_device(ELT_DEVICE_CUDA, 0, call)).variant, "cuda-");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_calls_leave_the_module_alone),
        cmocka_unit_test(each_failure_names_its_cause),
        cmocka_unit_test(a_call_is_one_launch_on_its_stream_and_device),
        cmocka_unit_test(long_arrays_are_vectorised_where_they_allow_it),
        cmocka_unit_test(counts_pass_32_bits),
        cmocka_unit_test(rows_serve_their_own_model_alone),
        cmocka_unit_test(a_pin_holds_on_its_own_device),
        cmocka_unit_test(every_cell_has_cuda_variants)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
