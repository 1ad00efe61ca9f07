/* Any axes, strides, variant and number of threads give the bits of one dense row at a time. */
#include "runtime/arrays/cast.h"
#include "tests/reductions/views.h"

static random_source source;

typedef struct {
    elt_op op;
    elt_dtype dtype;
    int rank;
    int64_t shape[MOST_RANK];
    unsigned reduced; /* a bit for each dimension */
    int32_t threads;
} problem;

/* The index in C order of a row's element, in a tensor that may lack the kept or the reduced axes.
 */
static size_t index_of(const problem *p, const view *v, size_t row, size_t place) {
    size_t index = 0, weight = 1;
    for (int i = p->rank - 1; i >= 0; weight *= v->shape[i--]) {
        size_t *counter = p->reduced >> i & 1 ? &place : &row;
        index += *counter % p->shape[i] % v->shape[i] * weight;
        *counter /= p->shape[i];
    }
    return index;
}

static void check_rows(const problem *p, const view *in, const view *out, size_t n) {
    const elt_signature s = elt_signature_of(p->op, p->dtype);
    const size_t bytes = out->bytes, results = elt_results_of_row(p->op, n);
    char *dense = allocate(4 * n, bytes), *y = dense + 3 * n * bytes;
    for (size_t row = 0; row < in->count / n; row++) {
        for (size_t k = 0; k < s.inputs; k++)
            for (size_t i = 0; i < n; i++)
                memcpy(dense + (k * n + i) * bytes, element_of(&in[k], index_of(p, &in[k], row, i)),
                       bytes);
        const elt_arrays x = {{dense, dense + n * bytes, dense + 2 * n * bytes}, .out = {y}};
        const elt_call call = elt_call_on(p->op, &s, n, &x);
        assert_ok(elt_apply(&call));
        for (size_t i = 0; i < results; i++)
            if (memcmp(y + i * bytes, element_of(out, index_of(p, out, row, i)), bytes) != 0)
                fail_msg("%s on %s, axes %#x of %d: element %zu of row %zu, of length %zu",
                         elt_op_info(p->op)->name, elt_dtype_info(p->dtype)->name, p->reduced,
                         p->rank, i, row, n);
    }
    free(dense);
}

static void pin_any_variant(const problem *p) {
    const char *name;
    while (elt_variant_name(p->op, p->dtype, random_below(&source, 8), &name) != ELT_OK)
        continue;
    assert_ok(elt_pin(p->op, p->dtype, random_below(&source, 2) ? name : NULL));
}

/* Without a source of `strides` the arrays are dense. */
static void check_problem(const problem *p, random_source *strides) {
    int64_t of_row[MOST_RANK], of_results[MOST_RANK];
    int32_t axes[MOST_RANK];
    size_t axis_count = 0, n = 1;
    for (int i = 0; i < p->rank; i++) {
        const bool is_reduced = p->reduced >> i & 1;
        n *= of_row[i] = is_reduced ? p->shape[i] : 1;
        of_results[i] = is_reduced && !elt_gives_rows(p->op) ? 1 : p->shape[i];
        if (is_reduced)
            axes[axis_count++] = random_below(&source, 2) ? i : i - p->rank;
    }
    const uint32_t inputs = elt_op_info(p->op)->inputs;
    view in[ELT_MAX_INPUTS] = {0}, out;
    const DLManagedTensor *tensors[ELT_MAX_INPUTS];
    for (uint32_t k = 0; k < inputs; k++) {
        make_view(&in[k], p->dtype, p->rank, elt_is_weight(p->op, k) ? of_row : p->shape, strides);
        fill_view(&in[k], random_below(&source, 3) ? 0 : 4, &source);
        tensors[k] = &in[k].managed;
    }
    make_view(&out, p->dtype, p->rank, of_results, strides);
    pin_any_variant(p);
    elt_call call = ELT_CALL_INIT;
    call.op = p->op;
    call.threads = p->threads;
    assert_ok(elt_reduce_tensors(&call, tensors, inputs, axes, axis_count, &out.managed, 0));
    if (elt_gives_rows(p->op) && random_below(&source, 2)) {
        check_rows(p, in, &out, n);
        assert_ok(elt_reduce_tensors(&call, tensors, inputs, axes, axis_count, tensors[0], 0));
        assert_true(have_same_elements(&in[0], &out));
    } else {
        assert_ok(elt_pin(p->op, p->dtype, NULL));
        check_rows(p, in, &out, n);
    }
    assert_ok(elt_pin(p->op, p->dtype, NULL));
    for (uint32_t k = 0; k < inputs; k++)
        free(in[k].memory);
    free(out.memory);
}

static void any_layout_gives_the_same_bits(void **state) {
    (void)state;
    for (int round = 0; round < 15; round++)
        for (elt_op op = 1; op < elt_op_end(); op++)
            for (elt_dtype dtype = 1; elt_is_reduction(op) && dtype < elt_dtype_end(); dtype++) {
                problem p = {op, dtype, .threads = 1};
                p.rank = draw_shape(p.shape, &source);
                p.reduced = (unsigned)random_below(&source, 1U << p.rank);
                if (elt_first_variant(op, dtype))
                    check_problem(&p, &source);
            }
}

/* Rows of many chunks, and many rows, on arrays large enough for threads. */
static void threads_change_no_bit(void **state) {
    (void)state;
    static const problem problems[] = {{ELT_OP_SUM, ELT_F64, 1, {600001}, 1, 2},
                                       {ELT_OP_DOT, ELT_C128, 1, {270001}, 1, 2},
                                       {ELT_OP_MEAN, ELT_F64, 2, {140000, 4}, 1, 2},
                                       {ELT_OP_SOFTMAX, ELT_F64, 2, {2, 300001}, 2, 2},
                                       {ELT_OP_SOFTMAX, ELT_BF16, 2, {3, 23000}, 3, 2},
                                       {ELT_OP_LAYER_NORM, ELT_F64, 2, {3, 180001}, 3, 2},
                                       {ELT_OP_LOGSUMEXP, ELT_F64, 2, {6000, 90}, 2, 2},
                                       {ELT_OP_MIN, ELT_F32, 2, {66000, 3}, 1, 2}};
    for (size_t i = 0; i < COUNT_OF(problems); i++)
        check_problem(&problems[i], &source);
}

/* Short rows go together, and the lines of few columns side by side. */
static void short_lines_change_no_bit(void **state) {
    (void)state;
    static const int64_t lengths[] = {63, 64, 130, 333, 4200};
    for (elt_op op = 1; op < elt_op_end(); op++)
        for (int64_t columns = 2; elt_is_reduction(op) && columns <= 33; columns++) {
            const int64_t n = lengths[(columns + op) % COUNT_OF(lengths)];
            const elt_dtype dtype = ELT_BF16 + (int)random_below(&source, 4);
            check_problem(&(problem){op, dtype, 2, {n, columns}, 1, 1}, NULL);
            check_problem(&(problem){op, dtype, 2, {3, 4 * columns}, 2, 1}, NULL);
        }
}

/* An output of 16 MiB is written past the cache, in whole cache lines that its rows straddle. A row
 * alone is not. The last chunk of the longest row is shorter than a cache line. */
static void streaming_changes_no_bit(void **state) {
    (void)state;
    static const problem problems[] = {{ELT_OP_SOFTMAX, ELT_F32, 2, {12600, 333}, 2, 1},
                                       {ELT_OP_SOFTMAX, ELT_F64, 2, {90, 24001}, 2, 2},
                                       {ELT_OP_LOG_SOFTMAX, ELT_F64, 2, {33, 65539}, 2, 1},
                                       {ELT_OP_RMS_NORM, ELT_F64, 2, {8200, 256}, 2, 2},
                                       {ELT_OP_LAYER_NORM, ELT_F64, 2, {2100, 1001}, 2, 1}};
    for (size_t i = 0; i < COUNT_OF(problems); i++)
        check_problem(&problems[i], NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_layout_gives_the_same_bits), cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(short_lines_change_no_bit), cmocka_unit_test(streaming_changes_no_bit)};
    return elt_init() != ELT_OK || cmocka_run_group_tests(tests, NULL, NULL);
}
