/* After start-up, no call takes memory from the heap. */
#include <stdlib.h>

#include "tests/runtime/support.h"

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static volatile size_t allocations;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size) { return allocations++, __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return allocations++, __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return allocations++, __libc_realloc(old, size); }
void *aligned_alloc(size_t alignment, size_t size) {
    return allocations++, __libc_memalign(alignment, size);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

enum { N = 1 << 17 };
static elt_c128 in[N], out[2][N];

static void call_every_way(elt_op op, elt_dtype dtype) {
    elt_call call;
    if (elt_is_reduction(op) || !make_any_call(op, dtype, 5, in, out, sizeof *out, &call))
        return;
    assert_ok(elt_apply(&call));
    call.n = elt_dtype_info(dtype)->bytes == 2 && elt_op_info(op)->inputs == 1
                 ? N
                 : 1000; /* enough to fill a 16-bit op's lookup table */
    assert_ok(elt_apply(&call));
    call.n = 1000;
    call.in[0].stride = 2;
    call.out.dtype = call.second_out.dtype = op == ELT_OP_CAST ? call.out.dtype : ELT_C128;
    assert_ok(elt_apply(&call));
}

static void calls_allocate_nothing(void **state) {
    (void)state;
    const size_t at_first = allocations;
    assert_ok(elt_init());
    const size_t after_start = allocations;
    assert_true(after_start > at_first);
    for (elt_op op = 1; op < elt_op_end(); op++)
        for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
            call_every_way(op, dtype);
    assert_ok(elt_sin_c128(100, in, *out));
    assert_int_equal(allocations, after_start);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(calls_allocate_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
