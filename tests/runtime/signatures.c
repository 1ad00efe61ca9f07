/* A plugin's op with all that a description can hold: a condition, two more inputs, two outputs and
 * named params. */
#include <math.h>

#include "tests/runtime/support.h"
#include "verify/verify.h"

enum { N = 3000 };

typedef struct {
    size_t size;
    double gain;
} gain_params;

static size_t kernel_calls;

/* first = gain (condition ? a : b), and second is the other one. */
static elt_status swap(size_t n, const void *condition, const void *a, void *out,
                       const void *params, const elt_context *context) {
    const float gain = (float)((const gain_params *)params)->gain;
    kernel_calls++;
    for (size_t i = 0; i < n; i++) {
        const bool keep = ((const uint8_t *)condition)[context->scalars & 1 ? 0 : i];
        const float x = ((const float *)a)[context->scalars & 2 ? 0 : i];
        const float y = ((const float *)context->third_in)[context->scalars & 4 ? 0 : i];
        ((float *)out)[i] = gain * (keep ? x : y);
        ((float *)context->second_out)[i] = keep ? y : x;
    }
    return ELT_OK;
}

static elt_status swap_one_way(size_t n, const void *condition, const void *a, void *out,
                               const void *params, const elt_context *context) {
    swap(n, condition, a, out, params, context);
    ((float *)context->second_out)[n - 1] = 0;
    return ELT_OK;
}

static elt_status give_up(size_t n, const void *condition, const void *a, void *out,
                          const void *params, const elt_context *context) {
    (void)n, (void)condition, (void)a, (void)out, (void)params, (void)context;
    return ELT_ERROR_MEMORY;
}

static elt_wide first_of(const elt_wide *x, int is_complex, const void *params) {
    (void)is_complex;
    return (elt_wide){((const gain_params *)params)->gain * x[x->re != 0 ? 1 : 2].re, 0};
}

static elt_wide second_of(const elt_wide *x, int is_complex, const void *params) {
    return (void)is_complex, (void)params, x[x->re != 0 ? 2 : 1];
}

static elt_op op;

/* It takes the name of a built-in op. */
static elt_status add_swap(elt_host *host) {
    static const gain_params defaults = {sizeof defaults, 2};
    const elt_op_def def = {.size = sizeof def,
                            .name = "abs",
                            .inputs = 3,
                            .outputs = 2,
                            .traits = ELT_TRAIT_REAL_ONLY,
                            .max_ulp = {1, 1, 2, 8},
                            .typical_high = 1,
                            .in = {{.dtype = ELT_AS_BOOL}},
                            .default_params = &defaults,
                            .param_names = {"gain"},
                            .reference = first_of,
                            .second_reference = second_of};
    host->add_op(host, &def, &op);
    const elt_kernel kernels[] = {swap, swap_one_way, give_up};
    const char *const names[] = {"scalar-right", "scalar-wrong", "scalar-failing"};
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        host->add_variant(host, &(elt_variant_def){.size = sizeof(elt_variant_def),
                                                   .op = op,
                                                   .dtype = ELT_F32,
                                                   .name = names[i],
                                                   .algorithm = names[i],
                                                   .kernel = kernels[i],
                                                   .flags = ELT_VARIANT_TAKES_SCALARS |
                                                            (i ? ELT_VARIANT_RIVAL : 0)});
    return ELT_OK;
}

static int add_plugin(void **state) {
    static const elt_plugin plugin = {ELT_PLUGIN_VERSION, "swap", add_swap};
    return (void)state, elt_register_plugin(&plugin);
}

static uint8_t conditions[N];
static float a[N], b[N], first[N], second[N];

static elt_call swap_call(void) {
    for (int i = 0; i < N; i++) {
        conditions[i] = i % 3;
        b[i] = -(a[i] = (float)i);
    }
    const elt_signature s = elt_signature_of(op, ELT_F32);
    return elt_call_on(op, &s, N, &(elt_arrays){.in = {conditions, a, b}, .out = {first, second}});
}

static void all_operands_and_rounded_params_arrive(void **state) {
    (void)state;
    static double wide[N];
    elt_call call = swap_call();
    call.second_out = (elt_output){wide + N - 1, ELT_F64, -1};
    call.params = &(gain_params){sizeof(gain_params), 1 + 0x1p-40};
    assert_ok(elt_apply(&call));
    for (int i = 0; i < N; i++)
        assert_true(first[i] == (i % 3 ? a[i] : b[i]) && wide[N - 1 - i] == -first[i]);
}

static void a_scalar_reaches_the_kernel_in_one_call(void **state) {
    (void)state;
    elt_call call = swap_call();
    call.third_in = (elt_input){&(int16_t){7}, ELT_I16, 0};
    kernel_calls = 0;
    assert_ok(elt_apply(&call));
    assert_int_equal(kernel_calls, 1);
    assert_true(first[N - 3] == 14 && first[N - 1] == 2 * a[N - 1] && second[N - 1] == 7);
}

static void bad_operands_are_refused(void **state) {
    (void)state;
    elt_call call = swap_call();
    call.in[0].dtype = ELT_U8;
    assert_fails(elt_apply(&call), ELT_ERROR_UNSUPPORTED, "the first input must be bool, not u8");
    call = swap_call();
    call.second_out.data = first;
    assert_fails(elt_apply(&call), ELT_ERROR_OVERLAP, "the two outputs overlap");
    call = swap_call();
    call.params = &(gain_params){1, 1};
    assert_fails(elt_apply(&call), ELT_ERROR_ARGUMENT, "params.size is 1, not 16");
    call = make_call(ELT_OP_ADD, 1, ELT_I32, a, ELT_F64, first);
    assert_fails(elt_apply(&call), ELT_ERROR_UNSUPPORTED, "does no integer arithmetic");
    assert_fails(elt_pow_c64(0, NULL, NULL, NULL), ELT_ERROR_UNSUPPORTED,
                 "nor on any complex dtype");
    assert_fails(elt_logical_not_f32(1, a, first), ELT_ERROR_UNSUPPORTED, "takes bools, not f32");
}

static void the_name_is_the_plugins_but_typed_calls_stay(void **state) {
    (void)state;
    elt_op found;
    assert_ok(elt_find_op("abs", &found));
    assert_int_equal(found, op);
    assert_ok(elt_abs_f32(1, &(float){-5}, first));
    assert_true(*first == 5);
}

static void the_verifier_judges_both_outputs(void **state) {
    (void)state;
    const elt_variant *right = elt_first_variant(op, ELT_F32), *both[] = {right, right->next};
    verdict found[2];
    verify_quickly(op, ELT_F32, ELT_TIER_ACCURATE, both, 2, &run_directly, found);
    assert_true(found[0].passed && !found[1].passed);
}

static void a_kernel_that_fails_is_named(void **state) {
    (void)state;
    const elt_call call = swap_call();
    assert_ok(elt_pin(op, ELT_F32, "scalar-failing"));
    assert_fails(elt_apply(&call), ELT_ERROR_MEMORY, "'scalar-failing' failed with status 9");
}

static void integers_are_compared_exactly(void **state) {
    (void)state;
    uint8_t equal = 1;
    elt_call call = make_call(ELT_OP_EQUAL, 1, ELT_F32, &(float){0x1p24f}, ELT_BOOL, &equal);
    call.in[1] = (elt_input){&(int32_t){(1 << 24) + 1}, ELT_I32, 1};
    assert_ok(elt_apply(&call));
    assert_int_equal(equal, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_operands_and_rounded_params_arrive),
        cmocka_unit_test(a_scalar_reaches_the_kernel_in_one_call),
        cmocka_unit_test(bad_operands_are_refused),
        cmocka_unit_test(the_name_is_the_plugins_but_typed_calls_stay),
        cmocka_unit_test(the_verifier_judges_both_outputs),
        cmocka_unit_test(integers_are_compared_exactly),
        cmocka_unit_test(a_kernel_that_fails_is_named)};
    return cmocka_run_group_tests(tests, add_plugin, NULL);
}
