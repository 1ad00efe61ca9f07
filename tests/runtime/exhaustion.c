/* What the runtime takes of the heap and the stack, and what it does when memory runs out. */
#include <dlpack/dlpack.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#include "elemtune/dlpack.h"
#include "tests/runtime/support.h"

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);

static volatile long allocations_left = -1; /* without end */

static bool runs_out(void) {
    return allocations_left == 0 || (allocations_left -= allocations_left > 0, false);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size) { return runs_out() ? NULL : __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return runs_out() ? NULL : __libc_calloc(count, size); }
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* Each version has other bands, and another row that cannot be used. */
static const char *table_version(int version) {
    static char rows[3000];
    size_t used = (size_t)snprintf(rows, sizeof rows, ROW("sin", "f64", "absent-%d"), version);
    for (elt_op op = 1; op <= 25; op++)
        used += (size_t)snprintf(rows + used, sizeof rows - used,
                                 ", {\"op\": \"%s\", \"dtype\": \"f32\", \"bands\": [[0, "
                                 "\"scalar\"], [%d, \"scalar\", 2]]}",
                                 elt_op_info(op)->name, 1000 + version);
    return table_with(rows);
}

static int cells_from_the_table(void) {
    int count = 0;
    for (elt_op op = 1; op <= 25; op++)
        count += strcmp(explain(op, ELT_F32, 1).source, "table") == 0;
    return count;
}

static void reloading_tables_does_not_grow_the_heap(void **state) {
    (void)state;
    assert_ok(elt_init());
    const size_t before = mallinfo2().uordblks;
    for (int version = 0; version < 200; version++) {
        assert_ok(load_text(table_version(version)));
        assert_int_equal(cells_from_the_table(), 25);
    }
    assert_in_range(mallinfo2().uordblks - before, 0, 128 << 10);
}

static void a_table_is_loaded_whole_or_not_at_all(void **state) {
    (void)state;
    elt_status status = ELT_ERROR_MEMORY;
    long allowed = 0;
    for (; status != ELT_OK; allowed++) {
        assert_ok(load_text(table_with("")));
        const char *text = table_version(0);
        allocations_left = allowed;
        status = load_text(text);
        allocations_left = -1;
        assert_int_equal(cells_from_the_table(), status == ELT_OK ? 25 : 0);
    }
    assert_true(allowed > 25);
}

enum { STACK_BYTES = 256 << 10, PAINT = 0x5a, SIDE = 100 };
static char *volatile stack_top;

/* The deepest way: tiles, and then buffers for casts, of three inputs. */
static void *call_every_op(void *failures) {
    static elt_c128 in[SIDE * SIDE], out[ELT_MAX_OUTPUTS][SIDE * SIDE];
    static int64_t shape[] = {SIDE, SIDE}, turned[] = {1, SIDE};
    static DLManagedTensor x, y[ELT_MAX_OUTPUTS];
    stack_top = __builtin_frame_address(0);
    for (elt_op op = 1; op < elt_op_end(); op++) {
        const elt_op_def *def = elt_op_info(op);
        if (def->traits & (ELT_TRAIT_BOOL_ONLY | ELT_TRAIT_CHANGES_DTYPE | ELT_TRAIT_ON_ROWS) ||
            def->in[0].dtype == ELT_AS_BOOL)
            continue;
        x.dl_tensor = (DLTensor){in, {kDLCPU, 0}, 2, {kDLBfloat, 16, 1}, shape, turned, 0};
        for (int k = 0; k < ELT_MAX_OUTPUTS; k++)
            y[k].dl_tensor =
                (DLTensor){out[k], {kDLCPU, 0}, 2, {kDLComplex, 128, 1}, shape, NULL, 0};
        elt_call call = ELT_CALL_INIT;
        call.op = op;
        call.params = def->inputs ? NULL : in;
        *(int *)failures +=
            elt_apply_tensors(&call, (const DLManagedTensor *[]){&x, &x, &x}, def->inputs,
                              (const DLManagedTensor *[]){y, y + 1}, def->outputs, 0) != ELT_OK;
    }
    return NULL;
}

static void a_call_needs_no_more_stack_than_the_docs_say(void **state) {
    (void)state;
    char *stack = memset(aligned_alloc(4096, STACK_BYTES), PAINT, STACK_BYTES), *deepest = stack;
    pthread_attr_t attributes;
    pthread_t thread;
    int failures = 0;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, STACK_BYTES);
    assert_int_equal(pthread_create(&thread, &attributes, call_every_op, &failures), 0);
    pthread_join(thread, NULL);
    while (*deepest == PAINT)
        deepest++;
    assert_int_equal(failures, 0);
    print_message("The deepest call took %td bytes of stack.\n", stack_top - deepest);
    assert_in_range(stack_top - deepest, 1, 40 << 10);
    free(stack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reloading_tables_does_not_grow_the_heap),
        cmocka_unit_test(a_table_is_loaded_whole_or_not_at_all),
        cmocka_unit_test(a_call_needs_no_more_stack_than_the_docs_say)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
