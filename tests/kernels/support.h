/* Walks the cells under test, and compares what their variants give. */
#pragma once

#include "tests/kernels/target.h"
#include "tests/test.h"
#include "verify/checker.h"

/* An op with two outputs makes two of these. */
typedef struct {
    subject subject;
    verification check; /* its variants under test */
} test_cell;

#define FOR_EACH_TESTED(v, cell) \
    for (const elt_variant *const *at_ = (cell)->check.variants, *v; (v = *at_); at_++)

/* Whether the command line names the cell. */
bool is_chosen(elt_op op, elt_dtype dtype);

/* Calls `check` on each chosen cell with a variant under test, and fails if it complains. */
typedef void cell_check(const test_cell *cell);
void check_cells(cell_check *check);

/* Defines the cmocka test NAME, whose body follows and sees one `cell` at a time. */
#define CELL_TEST(name)                                                     \
    static cell_check name##_on;                                            \
    static void name(void **state) { (void)state, check_cells(name##_on); } \
    static void name##_on(const test_cell *cell)

/* Defines GROUP_tests, which runs the tests that are listed. */
#define TEST_GROUP(group, ...)                                         \
    int group##_tests(void) {                                          \
        const struct CMUnitTest tests[] = {__VA_ARGS__};               \
        return cmocka_run_group_tests_name(#group, tests, NULL, NULL); \
    }

/* Notes a fault and goes on, so that one run shows every variant that is wrong. */
void complain(const elt_variant *v, const char *format, ...) __attribute__((format(printf, 2, 3)));
void complain_of_verdicts(const test_cell *cell, const verdict verdicts[]);
void assert_no_complaints(void);

/* The arrays of a call. For fill, in[0] holds the value. `out` is the subject's output. */
typedef struct {
    size_t n;
    void *in[ELT_MAX_INPUTS], *out;
} arrays;

static inline size_t operand_bytes(const subject *s, int k) {
    return elt_dtype_info(operand_dtype(s, k))->bytes;
}

/* The same arrays as a kernel takes them. Any other output goes to a scratch array. */
elt_arrays as_arguments(const subject *s, arrays x);

arrays new_arrays(const subject *s, size_t n);
void free_arrays(arrays x);

/* n elements from `first` on. */
arrays slice_of(const subject *s, arrays x, size_t first, size_t n);

/* Typical inputs, with a hard one in about every `spacing`, or none if that is 0. */
void draw_inputs(const subject *s, arrays x, size_t spacing);

void run(const subject *s, const elt_variant *v, arrays x);
void run_in_pieces(const subject *s, const elt_variant *v, arrays x, size_t length);

/* A GPU's variants run one kernel on a few elements, and emulating their idle threads is slow. So
 * the first one's results stand for those of all. */
bool repeats_short_calls(const test_cell *cell, const elt_variant *v);

/* Some variants change their method once they have seen many elements. */
void warm_up(const test_cell *cell);

/* Whether `got` holds the bits of expected.out, any NaN for a NaN. If not it complains, and says
 * how `got` came about. */
bool expect_bits(const subject *s, const elt_variant *v, arrays expected, const void *got,
                 const char *format, ...) __attribute__((format(printf, 5, 6)));

/* The result for one element's inputs, repeated so that it meets a loop's body and its tail. */
elt_wide result_for(const subject *s, const elt_variant *v, operands x);
