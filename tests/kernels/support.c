#include "tests/kernels/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "verify/samples.h"

/* ---- Complaints ---- */

static size_t complaints;

void complain(const elt_variant *v, const char *format, ...) {
    enum { MOST_SHOWN = 60 };
    if (complaints++ >= MOST_SHOWN)
        return;
    print_error("%s %s %s: ", elt_op_info(v->def.op)->name, elt_dtype_info(v->def.dtype)->name,
                v->def.name);
    va_list args;
    va_start(args, format);
    vprint_error(format, args);
    va_end(args);
    print_error("\n");
}

void complain_of_verdicts(const test_cell *cell, const verdict verdicts[]) {
    for (size_t v = 0; v < cell->check.count; v++)
        if (!verdicts[v].passed || verdicts[v].checked == 0)
            complain(cell->check.variants[v], "%s", verdicts[v].failure);
}

void assert_no_complaints(void) {
    const size_t faults = complaints;
    complaints = 0;
    assert_int_equal(faults, 0);
}

/* ---- Cells ---- */

static bool check_cell(elt_op op, elt_dtype dtype, cell_check *check) {
    size_t count = 0;
    ELT_FOR_EACH_VARIANT(v, op, dtype) count += is_under_test(v);
    if (count == 0)
        return false;
    const elt_variant **variants = allocate(count + 1, sizeof(const elt_variant *));
    count = 0;
    ELT_FOR_EACH_VARIANT(v, op, dtype) {
        if (is_under_test(v))
            variants[count++] = v;
    }
    elt_params_copy defaults;
    /* The loosest tier, so that each variant is held to its own promise. */
    verification t = {op, dtype, ELT_TIER_FAST, variants, count, &runner, .compare_bits = true};
    for (; t.output < elt_op_info(op)->outputs; t.output++)
        check(&(test_cell){subject_of(op, dtype, t.output, &defaults), t});
    free(variants);
    return true;
}

void check_cells(cell_check *check) {
    size_t checked = 0;
    for (elt_dtype dtype = 1; dtype < elt_dtype_end(); dtype++)
        for (elt_op op = 1; op < elt_op_end(); op++)
            checked += is_chosen(op, dtype) && check_cell(op, dtype, check);
    assert_no_complaints();
    assert_true(checked > 0);
}

/* ---- Arrays ---- */

arrays new_arrays(const subject *s, size_t n) {
    arrays x = {.n = n, .out = allocate(n, s->out->bytes)};
    for (int k = 0; k < operand_count(s); k++)
        x.in[k] = allocate(n, operand_bytes(s, k));
    return x;
}

void free_arrays(arrays x) {
    for (int k = 0; k < ELT_MAX_INPUTS; k++)
        free(x.in[k]);
    free(x.out);
}

arrays slice_of(const subject *s, arrays x, size_t first, size_t n) {
    arrays slice = {.n = n, .out = (char *)x.out + first * s->out->bytes};
    for (int k = 0; k < operand_count(s); k++)
        slice.in[k] = operand_at(s, x.in, k, first);
    return slice;
}

static void repeat_first(void *array, size_t n, size_t bytes) {
    for (size_t i = 1; i < n; i++)
        memcpy((char *)array + i * bytes, array, bytes);
}

void draw_inputs(const subject *s, arrays x, size_t spacing) {
    random_source source = {spacing};
    typical_samples(s, &source, x.n, x.in);
    for (size_t i = spacing / 2; spacing && i < x.n;
         i += 1 + random_below(&source, 2 * spacing - 1))
        hard_samples(s, &source, 1, slice_of(s, x, i, 1).in);
    if (s->def->inputs == 0)
        repeat_first(x.in[0], x.n, s->in->bytes);
}

/* ---- Running ---- */

elt_arrays as_arguments(const subject *s, arrays x) {
    static elt_c128 scratch[MAX_EVERY_SAMPLE];
    assert_true(s->def->outputs == 1 || x.n <= MAX_EVERY_SAMPLE);
    elt_arrays arguments = arguments_from(s, x.in, 0);
    arguments.out[1 - s->output] = s->def->outputs > 1 ? scratch : NULL;
    arguments.out[s->output] = x.out;
    return arguments;
}

void run(const subject *s, const elt_variant *v, arrays x) {
    const elt_arrays arguments = as_arguments(s, x);
    if (runner.run(runner.state, v, x.n, &arguments) != ELT_OK)
        complain(v, "a call on %zu elements failed", x.n);
}

void run_in_pieces(const subject *s, const elt_variant *v, arrays x, size_t length) {
    for (size_t first = 0; first < x.n; first += length)
        run(s, v, slice_of(s, x, first, x.n - first < length ? x.n - first : length));
}

bool repeats_short_calls(const test_cell *cell, const elt_variant *v) {
    return v->def.isa == ELT_ISA_CUDA && v != cell->check.variants[0];
}

void warm_up(const test_cell *cell) {
    if (!has_few_inputs(&cell->subject))
        return;
    const arrays zeros = new_arrays(&cell->subject, MAX_EVERY_SAMPLE);
    FOR_EACH_TESTED(v, cell) {
        if (v->def.flags & ELT_VARIANT_RIVAL)
            run(&cell->subject, v, zeros);
    }
    free_arrays(zeros);
}

/* ---- Comparing ---- */

static elt_wide number_at(elt_dtype dtype, const void *array, size_t i) {
    elt_wide number;
    read_elements(dtype, 1, (const char *)array + i * elt_dtype_info(dtype)->bytes, &number);
    return number;
}

static bool same_part(long double a, long double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static bool same_element(const subject *s, const char *a, const char *b, size_t i) {
    if (memcmp(a + i * s->out->bytes, b + i * s->out->bytes, s->out->bytes) == 0)
        return true;
    const elt_wide x = number_at(s->result_dtype, a, i), y = number_at(s->result_dtype, b, i);
    return same_part(x.re, y.re) && same_part(x.im, y.im);
}

bool expect_bits(const subject *s, const elt_variant *v, arrays expected, const void *got,
                 const char *format, ...) {
    size_t i = memcmp(got, expected.out, expected.n * s->out->bytes) == 0 ? expected.n : 0;
    while (i < expected.n && same_element(s, got, expected.out, i))
        i++;
    if (i == expected.n)
        return true;

    char how[128], input[INPUT_TEXT_SIZE], found[NUMBER_TEXT_SIZE], wanted[NUMBER_TEXT_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(how, sizeof how, format, args);
    va_end(args);
    operands x = {0};
    for (int k = 0; k < operand_count(s); k++)
        x.in[k] = number_at(operand_dtype(s, k), expected.in[k], i);
    describe_operands(s, &x, input, sizeof input);
    describe_number(s->out, number_at(s->result_dtype, got, i), found);
    describe_number(s->out, number_at(s->result_dtype, expected.out, i), wanted);
    complain(v, "%s, element %zu of %zu (%s) gave %s for %s", how, i, expected.n, input, found,
             wanted);
    return false;
}

elt_wide result_for(const subject *s, const elt_variant *v, operands x) {
    enum { COPIES = 259 };
    const arrays copies = new_arrays(s, COPIES);
    for (int k = 0; k < operand_count(s); k++) {
        write_elements(operand_dtype(s, k), 1, &x.in[k], copies.in[k]);
        repeat_first(copies.in[k], COPIES, operand_bytes(s, k));
    }
    run(s, v, copies);
    expect_bits(s, v, slice_of(s, copies, 0, COPIES - 1), slice_of(s, copies, 1, 0).out,
                "among its own copies");
    const elt_wide result = number_at(s->result_dtype, copies.out, 0);
    free_arrays(copies);
    return result;
}
