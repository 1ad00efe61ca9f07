/* The walker, on any layout, limits and ranges, against the address of each element. */
#include "runtime/arrays/walk.h"

#include <stdlib.h>

#include "support/memory.h"
#include "support/random.h"
#include "tests/runtime/support.h"

enum { MOST_TENSORS = 9, MOST_AXES = 6, MOST_ELEMENTS = 6000 };

/* The step works in f64, but for the outputs, whose f32 may be widened. */
typedef struct {
    elt_layout layout;
    int64_t strides[MOST_AXES * MOST_TENSORS];
    char *memory[MOST_TENSORS];
    int64_t n;
} problem;

static random_source source;

static int64_t below(int64_t end) { return (int64_t)random_below(&source, (size_t)end); }

static char *element(const elt_layout *layout, int k, int64_t index) {
    char *at = layout->data[k];
    for (int i = 0; i < layout->rank; index /= layout->axes[i++].size)
        at += index % layout->axes[i].size * layout->axes[i].strides[k] * layout->bytes[k];
    return at;
}

static double value_at(const elt_layout *layout, int k, int64_t index) {
    double wide = 0;
    float narrow = 0;
    memcpy(layout->bytes[k] == 8 ? (void *)&wide : &narrow, element(layout, k, index),
           (size_t)layout->bytes[k]);
    return layout->bytes[k] == 8 ? wide : narrow;
}

/* Permutes, pads, skips, reverses, broadcasts and misaligns. An input holds small integers. */
static void add_tensor(problem *p, int k) {
    elt_layout *layout = &p->layout;
    const bool is_input = k >= layout->outputs, is_plain = below(3) == 0;
    const int64_t bytes = layout->bytes[k] = below(2) ? 8 : 4;
    size_t order[MOST_AXES] = {0, 1, 2, 3, 4, 5};
    if (!is_plain && below(2))
        random_shuffle(&source, order, (size_t)layout->rank);
    int64_t stride = is_plain || below(4) ? 1 : 2, first = 0;
    for (int i = 0; i < layout->rank; i++) {
        const elt_axis *axis = &layout->axes[order[i]];
        axis->strides[k] = is_plain                ? stride
                           : is_input && !below(3) ? 0
                           : below(5)              ? stride
                                                   : -stride;
        first += axis->strides[k] < 0 ? (axis->size - 1) * stride : 0;
        stride *= axis->strides[k] ? axis->size + (!is_plain && !below(4)) : 1;
    }
    p->memory[k] = allocate((size_t)(stride * bytes + 1), 1);
    char *start = p->memory[k] + !below(8);
    for (int64_t i = 0; i < stride && is_input; i++) {
        const double wide = (double)below(1000);
        memcpy(start + i * bytes, bytes == 8 ? (const void *)&wide : &(float){(float)wide},
               (size_t)bytes);
    }
    layout->data[k] = start + first * bytes;
    layout->dtypes[k] = bytes == 8 ? ELT_F64 : ELT_F32;
}

static void make_problem(problem *p) {
    static const int64_t sizes[] = {2, 2, 3, 4, 7, 16, 33, 128, 300, 1100};
    elt_layout *layout = &p->layout;
    *layout = (elt_layout){.outputs = 1 + (int)below(2), .room = p->strides};
    layout->tensors = layout->outputs + 1 + (int)below(below(2) ? 2 : MOST_TENSORS - 2);
    p->n = 1;
    for (int64_t tries = 1 + below(MOST_AXES); tries > 0; tries--) {
        const int64_t size = sizes[below(COUNT_OF(sizes))];
        if (p->n * size <= MOST_ELEMENTS) {
            elt_add_axis(layout, size);
            p->n *= size;
        }
    }
    for (int k = 0; k < layout->tensors; k++)
        add_tensor(p, k);
}

static void plan(elt_walk *w, elt_layout *layout) {
    for (int k = 0; k < layout->tensors; k++)
        w->operands[k] = k < layout->outputs
                             ? (elt_walk_operand){.dtype = ELT_F32,
                                                  .bytes = 4,
                                                  .access = below(5) ? ELT_IN_PLACE : ELT_PACKED}
                             : (elt_walk_operand){.dtype = ELT_F64, .bytes = 8};
    elt_plan_walk(w, layout,
                  &(elt_walk_limits){.room = 1 << (6 + below(12)),
                                     .longest = below(2) ? MOST_ELEMENTS : 1 + below(1100),
                                     .longest_direct = 1 + below(MOST_ELEMENTS)});
}

/* Each result is a weighted sum of the inputs. Returns the sum of the range's first results. */
static double run_range(const elt_walk *w, size_t first, size_t count) {
    const elt_layout *layout = w->tiling.layout;
    char *scratch = aligned_alloc(ELT_LINE_BYTES, w->scratch_bytes), *arrays[MOST_TENSORS];
    double total = 0;
    elt_walker walker;
    elt_start_walker(&walker, w, first, count, scratch, arrays);
    for (size_t n; (n = elt_load_tile(&walker)) > 0; elt_store_tile(&walker)) {
        for (size_t i = 0; i < n; i++) {
            double sum = 0;
            for (int k = layout->outputs; k < layout->tensors; k++)
                sum += k * ((const double *)arrays[k])[i];
            for (int k = 0; k < layout->outputs; k++)
                ((float *)arrays[k])[i] = (float)(sum + k);
            total += w->is_uniform ? sum * (double)walker.tile.count : sum;
        }
    }
    free(scratch);
    return total;
}

static void ranges_cover_each_element_once(void **state) {
    (void)state;
    int boxes = 0, lists = 0, uniform = 0;
    for (int trial = 0; trial < 3000; trial++) {
        problem p;
        elt_walk w;
        make_problem(&p);
        plan(&w, &p.layout);
        boxes += w.tiling.axes > 2;
        lists += w.tiling.listed > 0;
        uniform += w.is_uniform;

        double total = 0;
        for (size_t first = 0, count; first < w.tiling.end; first += count) {
            count = w.tiling.end - first;
            count = below(3) ? 1 + random_below(&source, count) : count;
            total += run_range(&w, first, count);
        }
        for (int64_t i = 0; i < p.n; i++) {
            double sum = 0;
            for (int k = p.layout.outputs; k < p.layout.tensors; k++)
                sum += k * value_at(&p.layout, k, i);
            for (int k = 0; k < p.layout.outputs; k++)
                if (value_at(&p.layout, k, i) != sum + k)
                    fail_msg("trial %d, element %lld of output %d", trial, (long long)i, k);
            total -= sum;
        }
        assert_true(total == 0);
        for (int k = 0; k < p.layout.tensors; k++)
            free(p.memory[k]);
    }
    assert_true(boxes > 100 && lists > 100 && uniform > 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ranges_cover_each_element_once)};
    return elt_init() != ELT_OK || cmocka_run_group_tests(tests, NULL, NULL);
}
