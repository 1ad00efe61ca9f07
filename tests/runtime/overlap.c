#include "runtime/arrays/overlap.h"
#include "support/random.h"
#include "tests/runtime/support.h"

static char memory[4096];

/* Marks the bytes of a random array with `mark`, and says whether any had another mark. */
static bool place(random_source *random, size_t n, char mark, elt_extent *extent) {
    const ptrdiff_t bytes = 1 << random_below(random, 5);
    const ptrdiff_t stride = (ptrdiff_t)random_below(random, 15) - 7;
    char *data = memory + 2000 + random_below(random, 80);
    assert_true(elt_measure_extent(data, (size_t)bytes, stride, n, extent));
    bool met = false;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)n; i++) {
        for (char *c = data + i * stride * bytes; c < data + (i * stride + 1) * bytes; c++) {
            met |= *c && *c != mark;
            *c = mark;
        }
    }
    return met;
}

static void agrees_with_marking_every_byte(void **state) {
    (void)state;
    random_source random = {1};
    int overlapping = 0, interleaved = 0;
    for (int trial = 0; trial < 50000; trial++) {
        memset(memory, 0, sizeof memory);
        const size_t n = 1 + random_below(&random, 9);
        elt_extent a, b;
        place(&random, n, 'a', &a);
        const bool met = place(&random, n, 'b', &b);
        assert_int_equal(elt_extents_overlap(a, b), met);
        overlapping += met;
        interleaved += !met && a.start < b.end && b.start < a.end;
    }
    assert_true(overlapping > 1000 && interleaved > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_marking_every_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
