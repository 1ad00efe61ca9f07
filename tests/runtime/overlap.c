#include "runtime/arrays/layout.h"
#include "support/random.h"
#include "tests/runtime/support.h"

static char memory[4096];

/* Marks the bytes of a random array with its own mark, and says whether any had another mark. */
static bool place(random_source *random, elt_layout *layout, int k, elt_span *span) {
    const char mark = (char)('a' + k);
    const ptrdiff_t bytes = 1 << random_below(random, 5);
    const ptrdiff_t stride = (ptrdiff_t)random_below(random, 15) - 7;
    char *data = memory + 2000 + random_below(random, 80);
    layout->data[k] = data;
    layout->bytes[k] = bytes;
    layout->axes[0].strides[k] = stride;
    assert_true(elt_measure_span(layout, k, span));
    bool met = false;
    for (ptrdiff_t i = 0; i < layout->axes[0].size; i++) {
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
        elt_layout two = {.tensors = 2, .outputs = 2, .room = (int64_t[2]){0}};
        elt_add_axis(&two, 1 + (int64_t)random_below(&random, 9));
        elt_span spans[2];
        place(&random, &two, 0, &spans[0]);
        const bool met = place(&random, &two, 1, &spans[1]);
        assert_int_equal(elt_may_clash(&two, spans, 0, 1), met);
        overlapping += met;
        interleaved += !met && spans[0].low <= spans[1].high && spans[1].low <= spans[0].high;
    }
    assert_true(overlapping > 1000 && interleaved > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_marking_every_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
