/* An element's result depends on that element alone. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/arrays/cast.h"
#include "runtime/arrays/operands.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "tests/kernels/support.h"
#include "verify/samples.h"

enum { N = 601 };

static arrays with_own_output(const subject *s, arrays x) {
    x.out = allocate(x.n, s->out->bytes);
    return x;
}

/* From a rare lane in every vector to one in a few unrolled steps, and at shifting positions. */
CELL_TEST(position_changes_no_bit) {
    static const size_t spacings[] = {1, 5, 90};
    const subject *s = &cell->subject;
    const arrays alone = new_arrays(s, N), together = with_own_output(s, alone);
    warm_up(cell);
    for (size_t i = 0; i < COUNT_OF(spacings); i++) {
        draw_inputs(s, alone, spacings[i]);
        FOR_EACH_TESTED(v, cell) {
            if (!repeats_short_calls(cell, v))
                run_in_pieces(s, v, alone, 1);
            for (size_t first = 0; first < 3; first++) {
                const arrays shifted = slice_of(s, together, first, N - first);
                run(s, v, shifted);
                expect_bits(s, v, slice_of(s, alone, first, N - first), shifted.out, "in an array");
            }
        }
    }
    free(together.out);
    free_arrays(alone);
}

enum { INTRUDER_SPACING = 3 }; /* so that even two lanes often hold one */

static void check_beside(const test_cell *cell, arrays calm, elt_wide intruder) {
    const subject *s = &cell->subject;
    const arrays mixed = new_arrays(s, calm.n);
    for (int k = 0; k < operand_count(s); k++) {
        memcpy(mixed.in[k], calm.in[k], calm.n * operand_bytes(s, k));
        for (size_t i = 0; i < calm.n; i += INTRUDER_SPACING)
            write_elements(operand_dtype(s, k), 1, &intruder, slice_of(s, mixed, i, 1).in[k]);
    }
    FOR_EACH_TESTED(v, cell) {
        run(s, v, calm);
        run(s, v, mixed);
        for (size_t i = 0; i < calm.n; i += INTRUDER_SPACING)
            memcpy(slice_of(s, mixed, i, 1).out, slice_of(s, calm, i, 1).out, s->out->bytes);
        expect_bits(s, v, calm, mixed.out, "beside %Lg%+Lgi", intruder.re, intruder.im);
    }
    free_arrays(mixed);
}

/* The fault: one odd lane sends the whole vector down another path, which rounds otherwise. */
CELL_TEST(odd_neighbours_change_no_bit) {
    const subject *s = &cell->subject;
    if (!elt_is_float(s->in) || s->def->inputs == 0)
        return;
    const long double max = s->in->max_finite, tiny = ulp_at(s->in, 0);
    const elt_wide intruders[] = {{sqrtl(max), 1}, {-max, max}, {INFINITY, 0}, {NAN, 1},
                                  {tiny, -tiny},   {0, 0},      {-1, 0},       {3, 999}};
    const arrays calm = new_arrays(s, N);
    draw_inputs(s, calm, 0);
    /* Small inputs too, for which kernels have shortcuts. */
    for (int k = 0; k < operand_count(s); k++) {
        for (int i = N / 2; i < N; i++) {
            elt_wide x;
            void *element = slice_of(s, calm, i, 1).in[k];
            read_elements(operand_dtype(s, k), 1, element, &x);
            const int shift = -(i % s->in->precision);
            write_elements(operand_dtype(s, k), 1,
                           &(elt_wide){ldexpl(x.re, shift), ldexpl(x.im, shift)}, element);
        }
    }
    for (size_t i = 0; i < COUNT_OF(intruders); i++)
        check_beside(cell, calm, intruders[i]);
    free_arrays(calm);
}

/* Calls this short are all tail, in vectors of any width. */
CELL_TEST(tails_agree_with_bodies_on_every_narrow_input) {
    enum { TAIL = 7 };
    const subject *s = &cell->subject;
    if (!has_few_inputs(s))
        return;
    arrays bodies = new_arrays(s, MAX_EVERY_SAMPLE);
    bodies.n = every_sample(s, bodies.in);
    const arrays tails = with_own_output(s, bodies);
    FOR_EACH_TESTED(v, cell) {
        run(s, v, bodies);
        if (!repeats_short_calls(cell, v))
            run_in_pieces(s, v, tails, TAIL);
        expect_bits(s, v, bodies, tails.out, "in a tail");
    }
    free(tails.out);
    free_arrays(bodies);
}

/* ---- Strides and casts ---- */

static elt_call call_on(const subject *s, arrays x) {
    const elt_arrays arguments = as_arguments(s, x);
    return elt_call_on(s->op, &s->signature, x.n, &arguments);
}

static void *first_at_stride(void *array, size_t bytes, int64_t stride) {
    return (char *)array + (stride < 0 ? (N - 1) * -stride * bytes : 0);
}

/* The fault: the path for rare lanes reads or writes as if the arrays were contiguous. */
static void check_strides(const test_cell *cell, arrays expected, const int64_t strides[4]) {
    enum { MAX_STRIDE = 3 };
    const subject *s = &cell->subject;
    const arrays spread = new_arrays(s, N * MAX_STRIDE), packed = with_own_output(s, expected);
    elt_call call = call_on(s, expected);
    for (uint32_t k = 0; k < s->def->inputs; k++) {
        const size_t bytes = s->signature.in_bytes[k];
        void *first = first_at_stride(spread.in[k], bytes, strides[k]);
        elt_copy_strided(N, bytes, expected.in[k], 1, first, strides[k]);
        elt_copy_strided(N, bytes, first, strides[k], expected.in[k], 1); /* for stride 0 */
        *elt_input_of(&call, k) = (elt_input){first, s->signature.in[k], strides[k]};
    }
    elt_output *out = elt_output_of(&call, s->output);
    out->data = first_at_stride(spread.out, s->out->bytes, strides[3]);
    out->stride = strides[3];
    FOR_EACH_TESTED(v, cell) {
        run(s, v, expected);
        memset(spread.out, 0, spread.n * s->out->bytes);
        assert_int_equal(run_call(v, &call), ELT_OK);
        elt_copy_strided(N, s->out->bytes, out->data, strides[3], packed.out, 1);
        expect_bits(s, v, expected, packed.out, "at strides %d, %d, %d and %d", (int)strides[0],
                    (int)strides[1], (int)strides[2], (int)strides[3]);
    }
    free(packed.out);
    free_arrays(spread);
}

CELL_TEST(strides_change_no_bit) {
    static const int64_t strides[][4] = {
        {2, 3, -1, 1}, {1, 1, 1, 3}, {-1, -2, 2, -3}, {1, 0, 1, 1}, {0, 1, 0, 1}};
    const arrays x = new_arrays(&cell->subject, N);
    draw_inputs(&cell->subject, x, 3);
    for (size_t i = 0; i < COUNT_OF(strides); i++)
        check_strides(cell, x, strides[i]);
    free_arrays(x);
}

/* The fault: an integer's bits are taken for a float's, or the result is cut to an integer. */
CELL_TEST(integers_give_what_their_floats_give) {
    enum { COUNT = 40 };
    const subject *s = &cell->subject;
    if ((s->dtype != ELT_F32 && s->dtype != ELT_F64) || s->def->traits & ELT_TRAIT_KEEPS_INTEGERS)
        return;
    int64_t small[COUNT], integers[COUNT];
    for (int i = 0; i < COUNT; i++)
        small[i] = i - COUNT / 2;
    const arrays floats = new_arrays(s, COUNT), x = with_own_output(s, floats);
    for (elt_dtype dtype = 1; elt_is_builtin_dtype(dtype); dtype++) {
        if (elt_is_float(elt_dtype_info(dtype)))
            continue;
        const size_t bytes = elt_dtype_info(dtype)->bytes;
        elt_copy_strided(COUNT, bytes, small, (int64_t)(sizeof *small / bytes), integers, 1);
        elt_wide numbers[COUNT];
        read_elements(dtype, COUNT, integers, numbers);
        for (int i = 0; i < COUNT && dtype == ELT_BOOL; i++)
            numbers[i].re = numbers[i].re != 0;
        elt_call call = call_on(s, x);
        for (uint32_t k = 0; k < s->def->inputs; k++) {
            write_elements(s->signature.in[k], COUNT, numbers, floats.in[k]);
            if (s->signature.in[k] == s->dtype)
                *elt_input_of(&call, k) = (elt_input){integers, dtype, 1};
        }
        FOR_EACH_TESTED(v, cell) {
            run(s, v, floats);
            assert_int_equal(run_call(v, &call), ELT_OK);
            expect_bits(s, v, floats, x.out, "from %s", elt_dtype_info(dtype)->name);
        }
    }
    free(x.out);
    free_arrays(floats);
}

TEST_GROUP(independence, cmocka_unit_test(position_changes_no_bit),
           cmocka_unit_test(odd_neighbours_change_no_bit),
           cmocka_unit_test(tails_agree_with_bodies_on_every_narrow_input),
           cmocka_unit_test(strides_change_no_bit),
           cmocka_unit_test(integers_give_what_their_floats_give))
