/* elt_apply_dlpack against a walk over the elements, one call of elt_apply each. */
#include <dlpack/dlpack.h>
#include <stdlib.h>

#include "elemtune/dlpack.h"
#include "elemtune/expr.h"
#include "runtime/arrays/layout.h"
#include "support/memory.h"
#include "support/random.h"
#include "tests/runtime/support.h"

enum { MAX_RANK = 4, CODE_BOOL = 6 };

static const DLDataType types[] = {
    [ELT_BF16] = {kDLBfloat, 16, 1}, [ELT_F16] = {kDLFloat, 16, 1},
    [ELT_F32] = {kDLFloat, 32, 1},   [ELT_F64] = {kDLFloat, 64, 1},
    [ELT_C64] = {kDLComplex, 64, 1}, [ELT_C128] = {kDLComplex, 128, 1},
    [ELT_BOOL] = {CODE_BOOL, 8, 1},  [ELT_I8] = {kDLInt, 8, 1},
    [ELT_I64] = {kDLInt, 64, 1},     [ELT_U16] = {kDLUInt, 16, 1}};

typedef struct {
    void *memory;
    elt_dtype dtype;
    int rank;
    int64_t shape[MAX_RANK], strides[MAX_RANK], first; /* in elements */
} view;

static size_t bytes_of(const view *v) { return elt_dtype_info(v->dtype)->bytes; }

static DLManagedTensor tensor_of(view *v) {
    return (DLManagedTensor){.dl_tensor = {v->memory,
                                           {kDLCPU, 0},
                                           v->rank,
                                           types[v->dtype],
                                           v->shape,
                                           v->strides,
                                           (uint64_t)v->first * bytes_of(v)}};
}

static elt_status apply_tensors(elt_op op, DLManagedTensor a, DLManagedTensor out) {
    return elt_apply_dlpack(&(elt_call){.size = sizeof(elt_call), .op = op}, &a, NULL, &out, 0);
}

static int64_t count_of(const view *v) {
    int64_t count = 1;
    for (int i = 0; i < v->rank; i++)
        count *= v->shape[i];
    return count;
}

/* The element of `v` that pairs with the output's element `index`. */
static char *element(const view *v, const view *out, int64_t index) {
    int64_t offset = v->first;
    for (int i = 1; i <= v->rank; index /= out->shape[out->rank - i++])
        offset +=
            index % out->shape[out->rank - i] % v->shape[v->rank - i] * v->strides[v->rank - i];
    return (char *)v->memory + offset * bytes_of(v);
}

/* ---- Results ---- */

/* Permutes, pads, skips and reverses, within new memory. Returns its size. */
static size_t scatter(view *v, random_source *random) {
    size_t order[MAX_RANK] = {0, 1, 2, 3};
    random_shuffle(random, order, (size_t)v->rank);
    int64_t stride = random_below(random, 5) ? 1 : 2;
    for (int i = 0; i < v->rank; i++) {
        const int64_t size = v->shape[order[i]];
        const bool reversed = random_below(random, 4) == 0;
        v->strides[order[i]] = reversed ? -stride : stride;
        v->first += reversed ? (size - 1) * stride : 0;
        stride *= size + (random_below(random, 3) == 0);
    }
    const size_t bytes = (size_t)stride * bytes_of(v);
    v->memory = allocate(bytes, 1);
    for (size_t i = 0; i < bytes; i++) /* no NaN, whose bits may vary */
        ((char *)v->memory)[i] = (char)(random_bits(random) & 0xbf);
    return bytes;
}

static view any_shape(random_source *random) {
    enum { MOST_ELEMENTS = 12000 };
    static const int64_t sizes[] = {1, 2, 3, 5, 9, 66, 131, 1100};
    view v = {.rank = (int)random_below(random, MAX_RANK + 1)};
    do {
        for (int i = 0; i < v.rank; i++)
            v.shape[i] = sizes[random_below(random, COUNT_OF(sizes))];
    } while (count_of(&v) > MOST_ELEMENTS);
    return v;
}

static view any_input(const view *out, elt_dtype dtype, random_source *random) {
    view v = {.dtype = dtype, .rank = out->rank - (out->rank > 0 && !random_below(random, 6))};
    for (int i = 1; i <= v.rank; i++)
        v.shape[v.rank - i] = random_below(random, 7) ? out->shape[out->rank - i] : 1;
    scatter(&v, random);
    return v;
}

/* The difference goes first, so that an element which the sum leaves out is seen. */
static void check_formula(const DLManagedTensor tensors[3], const void *sums, size_t bytes) {
    const elt_variable variables[] = {{.name = "a", .dtype = ELT_F32},
                                      {.name = "b", .dtype = ELT_F32}};
    const DLManagedTensor *given[] = {&tensors[0], &tensors[1], &tensors[2]};
    for (int i = 0; i < 2; i++) {
        elt_expr *expr;
        assert_ok(elt_expr_compile(i ? "a + b" : "a - b", variables, 2, ELT_TIER_ACCURATE, &expr));
        assert_ok(elt_expr_run_tensors(expr, given, 2, given + 2, 1, 0, 0));
        elt_expr_free(expr);
    }
    assert_true(memcmp(tensors[2].dl_tensor.data, sums, bytes) == 0);
}

static void check_results(elt_op op, view a, view b, view out, size_t bytes) {
    const elt_c128 value = {1.5, -2.5};
    view expected = out;
    expected.memory = memcpy(allocate(bytes, 1), out.memory, bytes);
    elt_call call = make_call(op, 1, a.dtype, NULL, out.dtype, NULL);
    call.params = op == ELT_OP_FILL ? &value : NULL;
    for (int64_t i = 0; i < count_of(&out); i++) {
        call.in[0].data = element(&a, &out, i);
        call.in[1] = (elt_input){element(&b, &out, i), b.dtype, 1};
        call.out.data = element(&expected, &out, i);
        assert_ok(elt_apply(&call));
    }
    const DLManagedTensor tensors[] = {tensor_of(&a), tensor_of(&b), tensor_of(&out)};
    assert_ok(elt_apply_dlpack(&call, &tensors[0], &tensors[1], &tensors[2], 0));
    assert_true(memcmp(out.memory, expected.memory, bytes) == 0);
    if (op == ELT_OP_ADD && a.memory != out.memory)
        check_formula(tensors, expected.memory, bytes);
    free(expected.memory);
}

static void any_layout_gives_each_element_its_result(void **state) {
    (void)state;
    static const struct {
        elt_op op;
        elt_dtype a, b, out;
    } cases[] = {
        {ELT_OP_SIN, ELT_F32, ELT_F32, ELT_F32},
        {ELT_OP_TANH, ELT_BF16, ELT_BF16, ELT_BF16},
        {ELT_OP_CONJ, ELT_C128, ELT_C128, ELT_C128},
        {ELT_OP_ABS, ELT_C64, ELT_C64, ELT_F64},
        {ELT_OP_ABS, ELT_I8, ELT_I8, ELT_I8},
        {ELT_OP_ATAN, ELT_I64, ELT_I64, ELT_F32},
        {ELT_OP_FILL, ELT_C128, ELT_C128, ELT_C128},
        {ELT_OP_TANH_BACKWARD, ELT_F64, ELT_F16, ELT_F64},
        {ELT_OP_COS_BACKWARD, ELT_BOOL, ELT_U16, ELT_F32},
        {ELT_OP_ADD, ELT_F32, ELT_F32, ELT_F32},
        {ELT_OP_CAST, ELT_F32, ELT_F32, ELT_F32},
        {ELT_OP_CAST, ELT_F64, ELT_F64, ELT_F16},
        {ELT_OP_CAST, ELT_I8, ELT_I8, ELT_F64},
    };
    random_source random = {0};
    for (size_t i = 0; i < 60 * COUNT_OF(cases); i++) {
        const size_t c = i % COUNT_OF(cases);
        view out = any_shape(&random);
        out.dtype = cases[c].out;
        const size_t bytes = scatter(&out, &random);
        const view a = any_input(&out, cases[c].a, &random),
                   b = any_input(&out, cases[c].b, &random);
        check_results(cases[c].op, a, b, out, bytes);
        if (a.dtype == out.dtype)
            check_results(cases[c].op, out, b, out, bytes);
        free(a.memory);
        free(b.memory);
        free(out.memory);
    }
}

static void threads_share_the_tiles(void **state) {
    (void)state;
    assert_ok(load_text(table_with("{\"op\": \"atan\", \"dtype\": \"f32\", \"bands\": "
                                   "[{\"from\": 0, \"variant\": \"scalar\", \"threads\": 3}]}")));
    assert_ok(elt_set_threads(3));
    random_source random = {0};
    for (int i = 0; i < 8; i++) {
        view out = {.dtype = ELT_F32, .rank = 2, .shape = {i % 2 ? 2 : 301, i % 2 ? 70001 : 299}};
        const size_t bytes = scatter(&out, &random);
        const view a = any_input(&out, ELT_F32, &random);
        check_results(ELT_OP_ATAN, a, a, out, bytes);
        check_results(ELT_OP_ATAN, out, out, out, bytes);
        free(a.memory);
        free(out.memory);
    }
}

/* An output this large takes the input before the kernel runs. */
static void a_long_gather_gives_each_element_its_result(void **state) {
    (void)state;
    enum { N = (1 << 20) + 77 };
    float *x = allocate(2 * (size_t)N, sizeof *x);
    double *y = allocate(N, sizeof *y);
    for (size_t i = 0; i < N; i++)
        x[2 * i] = -(float)i;
    view in = {x, ELT_F32, 1, {N}, {2}, 0}, out = {y, ELT_F64, 1, {N}, {1}, 0};
    assert_ok(apply_tensors(ELT_OP_ABS, tensor_of(&in), tensor_of(&out)));
    in = (view){y, ELT_F64, 1, {N}, {-1}, N - 1};
    out.memory = x;
    assert_ok(apply_tensors(ELT_OP_NEGATIVE, tensor_of(&in), tensor_of(&out)));
    memcpy(y, x, N * sizeof *y);
    size_t wrong = 0;
    for (size_t i = 0; i < N; i++)
        wrong += y[i] != -(double)(N - 1 - i);
    assert_int_equal(wrong, 0);
    free(x);
    free(y);
}

static void compact_tensors_of_any_rank_need_no_strides(void **state) {
    (void)state;
    enum { RANK = 200 };
    int64_t shape[RANK];
    for (int i = 0; i < RANK; i++)
        shape[i] = i == 7 ? 2 : i == RANK - 1 ? 3 : 1;
    float x[] = {-1, -2, -3}, y[6];
    DLManagedTensor in = {
        .dl_tensor = {x, {kDLCPU, 0}, 1, types[ELT_F32], &shape[RANK - 1], NULL, 0}};
    DLManagedTensor out = {
        .dl_tensor = {y, {kDLCUDAHost, 0}, RANK, types[ELT_F32], shape, NULL, 0}};
    assert_ok(apply_tensors(ELT_OP_ABS, in, out));
    assert_memory_equal(y, ((float[]){1, 2, 3, 1, 2, 3}), sizeof y);

    shape[0] = 0;
    in.dl_tensor.data = out.dl_tensor.data = NULL;
    assert_ok(apply_tensors(ELT_OP_ABS, in, out));
}

/* One axis means one call of the kernel, as on a plain array. */
static void transposed_and_reversed_tensors_become_one_axis(void **state) {
    (void)state;
    char memory[60];
    int64_t strides[][2] = {{12, 12}, {1, 1}, {-4, -4}};
    elt_layout layout = {2,      1,
                         3,      {memory + 8, memory + 8},
                         {1, 1}, .axes = {{5, strides[0]}, {4, strides[1]}, {3, strides[2]}}};
    elt_simplify_layout(&layout);
    assert_int_equal(layout.rank, 1);
    assert_ptr_equal(layout.data[1], memory);
    assert_int_equal(layout.axes[0].size, 60);
    assert_memory_equal(layout.axes[0].strides, ((int64_t[]){1, 1}), sizeof *strides);
}

/* ---- Refusals ---- */

enum { ARENA_BYTES = 2048 };

static view tangled(void *arena, view v, elt_dtype dtype, random_source *random) {
    v.memory = arena;
    v.dtype = dtype;
    v.first = (ARENA_BYTES / 2 + (int64_t)random_below(random, 24)) / (int64_t)bytes_of(&v);
    for (int i = 0; i < v.rank; i++)
        v.strides[i] = (int64_t)random_below(random, 25) - 12;
    return v;
}

static bool overlaps_by_brute_force(const view *in, const view *out) {
    char written[ARENA_BYTES] = {0};
    bool same = in->dtype == out->dtype, folded = false, met = false;
    for (int64_t i = 0; i < count_of(out); i++) {
        char *mark = written + (element(out, out, i) - (char *)out->memory);
        folded |= *mark;
        memset(mark, 1, bytes_of(out));
        same &= element(in, out, i) == element(out, out, i);
    }
    for (int64_t i = 0; i < count_of(out); i++)
        met |=
            memchr(written + (element(in, out, i) - (char *)in->memory), 1, bytes_of(in)) != NULL;
    return folded || (met && !same);
}

static void exactly_the_overlapping_tensors_are_refused(void **state) {
    (void)state;
    enum { TRIALS = 20000 };
    float arena[ARENA_BYTES / sizeof(float)] = {0};
    random_source random = {0};
    int refused = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        view shape = {.rank = (int)random_below(&random, 4)};
        for (int i = 0; i < shape.rank; i++)
            shape.shape[i] = 1 + (int64_t)random_below(&random, 4);
        view out = tangled(arena, shape, ELT_F32, &random);
        view in = tangled(arena, shape, trial % 2 ? ELT_F32 : ELT_I8, &random);
        const elt_status status = apply_tensors(ELT_OP_SIN, tensor_of(&in), tensor_of(&out));
        assert_int_equal(status, overlaps_by_brute_force(&in, &out) ? ELT_ERROR_OVERLAP : ELT_OK);
        refused += status != ELT_OK;
    }
    assert_in_range(refused, TRIALS / 5, TRIALS - TRIALS / 5);
}

/* The addresses are never read, since the cast is refused after the overlap was looked for. */
static void halves_of_a_huge_array_do_not_overlap(void **state) {
    (void)state;
    const int64_t side = 1 << 20;
    view left = {&state, ELT_F32, 3, {side, 1000, side}, {2000 * side, 2 * side, 1}, 0},
         right = left;
    right.first = side;
    assert_fails(apply_tensors(ELT_OP_REAL_BACKWARD, tensor_of(&left), tensor_of(&right)),
                 ELT_ERROR_CAST, "does not cast safely");
    right.first = side - 1;
    assert_fails(apply_tensors(ELT_OP_REAL_BACKWARD, tensor_of(&left), tensor_of(&right)),
                 ELT_ERROR_OVERLAP, "overlaps the input");
}

static void bad_tensors_are_named_and_the_output_is_untouched(void **state) {
    (void)state;
    float x[8] = {1, 2, 3, 4, 5, 6, 7, 8}, y[8] = {0};
#define REFUSED(change, status, message)                                                           \
    do {                                                                                           \
        view from = {x, ELT_F32, 2, {2, 3}, {4, 1}, 0}, to = from;                                 \
        to.memory = y;                                                                             \
        DLManagedTensor a = tensor_of(&from), out = tensor_of(&to);                                \
        DLTensor *in = &a.dl_tensor;                                                               \
        elt_call call = {.size = sizeof call, .op = ELT_OP_COS};                                   \
        uint64_t flags = 0;                                                                        \
        (void)in, change;                                                                          \
        assert_fails(elt_apply_dlpack(&call, &a, NULL, &out, flags), ELT_ERROR_##status, message); \
        assert_memory_equal(y, (float[8]){0}, sizeof y);                                           \
    } while (0)
    REFUSED(flags = 1, ARGUMENT, "cos: the output is read-only");
    REFUSED(call.size = 8, ARGUMENT, "elt_call");
    REFUSED(call.op = 1000, UNKNOWN, "1000");
    REFUSED(call.tier = 7, ARGUMENT, "tier 7");
    REFUSED(call.op = ELT_OP_FILL, ARGUMENT, "params");
    REFUSED(call.op = ELT_OP_COS_BACKWARD, ARGUMENT, "the second input is a null pointer");
    REFUSED(in->data = NULL, ARGUMENT, "the input's data is a null pointer");
    REFUSED(in->shape = NULL, ARGUMENT, "the input has no shape");
    REFUSED(in->dtype.lanes = 4, UNSUPPORTED, "32 bits, 4 lanes");
    REFUSED(in->dtype.code = 200, UNSUPPORTED, "code 200");
    REFUSED(in->dtype.code = kDLComplex, UNSUPPORTED, "no dtype matches the input's");
    REFUSED(out.dl_tensor.dtype.code = kDLInt, CAST, "does not cast safely to i32");
    REFUSED(in->device.device_type = kDLMetal, UNSUPPORTED, "neither the CPU nor CUDA");
    REFUSED(in->device.device_type = kDLCUDA, ARGUMENT, "on different devices");
    REFUSED(from.shape[1] = 2, ARGUMENT, "size 2 does not broadcast to the output's 3");
    REFUSED(out.dl_tensor.ndim = 1, ARGUMENT, "has 2 dimensions, and the output only 1");
    REFUSED(to.shape[0] = -2, ARGUMENT, "negative");
    REFUSED(to.shape[0] = INT64_MAX, ARGUMENT, "too many elements");
    REFUSED(from.strides[0] = INT64_MIN, ARGUMENT, "the input does not fit the address space");
    REFUSED(to.strides[0] = 0, OVERLAP, "overlap each other");
    REFUSED(in->data = y + 1, OVERLAP, "the output overlaps the input");
}

static int start(void **state) { return (void)state, elt_init() != ELT_OK; }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_layout_gives_each_element_its_result),
        cmocka_unit_test(a_long_gather_gives_each_element_its_result),
        cmocka_unit_test(compact_tensors_of_any_rank_need_no_strides),
        cmocka_unit_test(transposed_and_reversed_tensors_become_one_axis),
        cmocka_unit_test(exactly_the_overlapping_tensors_are_refused),
        cmocka_unit_test(halves_of_a_huge_array_do_not_overlap),
        cmocka_unit_test(bad_tensors_are_named_and_the_output_is_untouched),
        cmocka_unit_test(threads_share_the_tiles),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
