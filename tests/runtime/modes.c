/* In any floating-point mode, every call gives the default mode's bits, never traps, and leaves the
 * mode as it found it. */
#include <fenv.h>
#include <stdlib.h>

#include "runtime/base/fp_mode.h"
#include "tests/runtime/support.h"
#include "verify/samples.h"

enum { N = 300, THREADED_N = 40000 };

static void round_up(void) { fesetround(FE_UPWARD); }
static void round_down(void) { fesetround(FE_DOWNWARD); }
static void round_to_zero(void) { fesetround(FE_TOWARDZERO); }
static void trap(void) { feenableexcept(FE_ALL_EXCEPT); } /* which most Arm CPUs cannot */

static void flush(void) {
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(elt_read_control() | 0x8040);
#else
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)elt_read_control() | 1 << 24));
#endif
}

static void (*const modes[])(void) = {round_up, round_down, round_to_zero, trap, flush};

static elt_c128 inputs[ELT_MAX_INPUTS][THREADED_N], outputs[ELT_MAX_OUTPUTS][THREADED_N];
static elt_c128 expected[ELT_MAX_OUTPUTS][THREADED_N];

static uint64_t mode_now(void) {
    return (uint64_t)(elt_read_control() & ELT_CONTROL_BITS) << 32 | (uint32_t)fegetround() << 16 |
           (uint16_t)fegetexcept();
}

static void check_in_each_mode(elt_status (*make)(const elt_call *), const elt_call *call) {
    const size_t bytes = call->n * sizeof **outputs;
    for (size_t m = 0; m <= COUNT_OF(modes); m++) {
        memset(outputs[0], 0, bytes);
        memset(outputs[1], 0, bytes);
        feclearexcept(FE_ALL_EXCEPT);
        if (m > 0)
            modes[m - 1]();
        const uint64_t before = mode_now();
        const elt_status status = make(call);
        const uint64_t after = mode_now();
        fesetenv(FE_DFL_ENV);
        assert_ok(status);
        assert_int_equal(after, before);
        for (int k = 0; k < ELT_MAX_OUTPUTS; k++) {
            if (m == 0)
                memcpy(expected[k], outputs[k], bytes);
            else if (memcmp((char *)expected[k], (char *)outputs[k], bytes) != 0)
                fail_msg("%s on %s differs in mode %zu", elt_op_info(call->op)->name,
                         elt_dtype_info(call->out.dtype)->name, m - 1);
        }
    }
}

static elt_call call_on_hard_inputs(elt_op op, elt_dtype dtype, size_t n) {
    static elt_params_copy scratch;
    const subject s = subject_of(op, dtype, 0, &scratch);
    void *const arrays[] = {inputs[0], inputs[1], inputs[2]};
    hard_samples(&s, &(random_source){1}, n, arrays);
    elt_arrays x = arguments_from(&s, arrays, 0);
    x.out[0] = outputs[0];
    x.out[1] = outputs[1];
    return elt_call_on(op, &s.signature, n, &x);
}

static void every_op_by_the_short_way_and_the_long(void **state) {
    (void)state;
    assert_ok(elt_init());
    for (elt_op op = 1; op < elt_op_end(); op++) {
        for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++) {
            if (!elt_first_variant(op, dtype))
                continue;
            elt_call call = call_on_hard_inputs(op, dtype, N);
            check_in_each_mode(elt_apply, &call);
            call.n = N / 2;
            call.in[0].stride = 2;
            check_in_each_mode(elt_apply, &call);
        }
    }
}

static elt_status typed_sinc(const elt_call *c) {
    return elt_sinc_f32(c->n, c->in[0].data, c->out.data);
}

static elt_status typed_with_params(const elt_call *c) {
    static const elt_leaky_relu_params params = {sizeof params, 0.3};
    return elt_leaky_relu_f32(c->n, c->in[0].data, c->out.data, &params);
}

static void typed_calls_and_casts(void **state) {
    (void)state;
    elt_call call = call_on_hard_inputs(ELT_OP_SINC, ELT_F32, N);
    check_in_each_mode(typed_sinc, &call);
    check_in_each_mode(typed_with_params, &call);
    call.in[0].dtype = ELT_I64; /* which is rounded on the way in */
    check_in_each_mode(elt_apply, &call);
}

/* The first of these calls starts the workers, in a mode that they must not keep. */
static void on_several_threads(void **state) {
    (void)state;
    assert_ok(load_text(
        table_with("{\"op\": \"sinc\", \"dtype\": \"f32\", \"bands\": [[0, \"scalar\", 2]]}")));
    elt_call call = call_on_hard_inputs(ELT_OP_SINC, ELT_F32, THREADED_N);
    call.threads = 2;
    fesetround(FE_UPWARD);
    const elt_status status = elt_apply(&call);
    fesetround(FE_TONEAREST);
    assert_ok(status);
    check_in_each_mode(elt_apply, &call);
    call.threads = 1;
    assert_ok(elt_apply(&call));
    assert_memory_equal(outputs[0], expected[0], THREADED_N * sizeof(float));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_op_by_the_short_way_and_the_long),
                                       cmocka_unit_test(typed_calls_and_casts),
                                       cmocka_unit_test(on_several_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
