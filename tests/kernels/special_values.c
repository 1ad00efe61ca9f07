/* Special values, and exact results that a bound alone would let slip. */
#include <math.h>
#include <stdlib.h>

#include "runtime/registry/rules.h"
#include "tests/kernels/listed_values.h"
#include "tests/kernels/support.h"
#include "verify/oracle.h"

static long double within(const elt_dtype_def *dtype, long double x) {
    return fabsl(x) == MAX ? copysignl(dtype->max_finite, x) : x;
}

static void check_value(const test_cell *cell, operands x, elt_wide result) {
    const subject *s = &cell->subject;
    elt_c128 in[ELT_MAX_INPUTS], wanted, got;
    const arrays expected = {1, {&in[0], &in[1], &in[2]}, &wanted};
    for (int k = 0; k < operand_count(s); k++) {
        x.in[k] = (elt_wide){within(s->in, x.in[k].re), within(s->in, x.in[k].im)};
        write_elements(operand_dtype(s, k), 1, &x.in[k], expected.in[k]);
    }
    result = (elt_wide){within(s->in, result.re), within(s->in, result.im)};
    write_elements(s->result_dtype, 1, &result, expected.out);
    FOR_EACH_TESTED(v, cell) {
        result = result_for(s, v, x);
        write_elements(s->result_dtype, 1, &result, &got);
        expect_bits(s, v, expected, &got, "as a special value");
    }
}

static elt_wide negated(elt_wide z) { return (elt_wide){-z.re, -z.im}; }
static elt_wide conjugated(elt_wide z) { return (elt_wide){z.re, -z.im}; }

static void check_row(const test_cell *cell, row r) {
    check_value(cell, (operands){{r.x}}, r.result);
    if (r.symmetries & (ODD | EVEN))
        check_value(cell, (operands){{negated(r.x)}},
                    r.symmetries & ODD ? negated(r.result) : r.result);
    if (r.symmetries & CONJUGATE)
        check_row(cell,
                  (row){r.op, r.symmetries & ~CONJUGATE, conjugated(r.x), conjugated(r.result)});
}

static size_t check_rows_of_one(const test_cell *cell) {
    const subject *s = &cell->subject;
    const elt_op op = s->op != ELT_OP_SINCOS ? s->op : s->output ? ELT_OP_COS : ELT_OP_SIN;
    const bool is_real = s->in->kind == ELT_KIND_REAL;
    const row *rows = is_real ? real_rows : complex_rows;
    size_t found = 0;
    for (size_t i = 0; i < (is_real ? COUNT_OF(real_rows) : COUNT_OF(complex_rows)); i++) {
        if (rows[i].op == op) {
            check_row(cell, rows[i]);
            found++;
        }
    }
    return found;
}

static size_t check_rows_of_several(const test_cell *cell) {
    size_t found = 0;
    for (size_t i = 0; i < COUNT_OF(rows_of_several); i++) {
        const long double *x = rows_of_several[i].x;
        if (rows_of_several[i].op == cell->subject.op) {
            check_value(cell, (operands){{{x[0], 0}, {x[1], 0}, {x[2], 0}}},
                        (elt_wide){rows_of_several[i].result, 0});
            found++;
        }
    }
    return found;
}

/* Annex G fixes no bits for complex ops of several inputs, so those have no rows. */
CELL_TEST(the_listed_values) {
    const subject *s = &cell->subject;
    const bool has_several = s->def->inputs > 1;
    if (!s->built_in || !elt_is_float(s->in) || (has_several && s->in->kind == ELT_KIND_COMPLEX))
        return;
    if ((has_several ? check_rows_of_several(cell) : check_rows_of_one(cell)) == 0)
        complain(cell->check.variants[0], "the op has no row in listed_values.h");
}

/* The fault: a blend, a minimum or a comparison with zero takes NaN for a number. */
CELL_TEST(nan_stays_nan) {
    const subject *s = &cell->subject;
    if (!s->built_in || s->out->kind != ELT_KIND_REAL || s->op == ELT_OP_NAN_TO_NUM ||
        s->op == ELT_OP_IMAG || s->op == ELT_OP_WHERE)
        return;
    for (int k = 0; k < operand_count(s); k++) {
        operands x = {{{0.5, 0}, {0.5, 0}, {0.5, 0}}};
        x.in[k] = (elt_wide){NAN, NAN};
        check_value(cell, x, (elt_wide){NAN, 0});
        x.in[k] = negated(x.in[k]);
        check_value(cell, x, (elt_wide){NAN, 0});
    }
}

/* The fault: exp2 as exp(z ln 2), which misses the powers of two. */
CELL_TEST(exp2_of_an_integer_is_exact) {
    const elt_dtype_def *format = cell->subject.in;
    if (cell->subject.op != ELT_OP_EXP2)
        return;
    const int least = format->min_exponent + 1 - format->precision,
              most = ilogb(format->max_finite);
    for (int n = least; n <= most; n += n < least + 60 || n >= most - 2 || abs(n) < 40 ? 1 : 3)
        check_value(cell, (operands){{{n, 0}}}, (elt_wide){ldexpl(1, n), 0});
}

/* The fault: sincos has polynomials of its own, which round otherwise. */
CELL_TEST(sincos_has_the_bits_of_sin_and_cos) {
    const subject *s = &cell->subject;
    const elt_variant *alone = elt_first_variant(s->output ? ELT_OP_COS : ELT_OP_SIN, s->dtype);
    while (alone && !(alone->def.flags & ELT_VARIANT_PORTABLE && elt_variant_runs_here(alone)))
        alone = alone->next;
    if (s->op != ELT_OP_SINCOS || !alone)
        return;
    const arrays expected = new_arrays(s, 20000), x = new_arrays(s, expected.n);
    draw_inputs(s, expected, 2);
    elt_run_variant(alone, x.n, &(elt_arrays){.in = {expected.in[0]}, .out = {expected.out}});
    FOR_EACH_TESTED(v, cell) {
        run(s, v, (arrays){x.n, {expected.in[0]}, x.out});
        if (v->def.flags & ELT_VARIANT_PORTABLE)
            expect_bits(s, v, expected, x.out, "unlike %s", elt_op_info(alone->def.op)->name);
    }
    free_arrays(x);
    free_arrays(expected);
}

/* The fault: a peak one ULP too high is within the bound, but acos of it is NaN. */
CELL_TEST(sin_and_cos_never_pass_one) {
    enum { POINTS = 8192 };
    const subject *s = &cell->subject;
    if ((s->op != ELT_OP_SIN && s->op != ELT_OP_COS) || s->in->kind != ELT_KIND_REAL)
        return;
    const arrays x = new_arrays(s, POINTS);
    for (int i = 0; i < POINTS; i++) {
        const long double offset = ldexpl(4.0L * i / POINTS - 2, -s->in->precision / 2);
        const elt_wide near_peak = {(s->op == ELT_OP_SIN ? PI / 2 : 0) + offset, 0};
        write_elements(s->dtype, 1, &near_peak, slice_of(s, x, i, 1).in[0]);
    }
    FOR_EACH_TESTED(v, cell) {
        run(s, v, x);
        elt_wide y = {0, 0};
        for (int i = 0; i < POINTS && y.re <= 1; i++)
            read_elements(s->result_dtype, 1, slice_of(s, x, i, 1).out, &y);
        if (y.re > 1)
            complain(v, "gave %La near a peak", y.re);
    }
    free_arrays(x);
}

/* The fault: y^2 is rounded before it is taken from 1, which swamps the slope beside y = 1. */
CELL_TEST(the_slope_of_tanh_survives_beside_one) {
    const subject *s = &cell->subject;
    if (s->op != ELT_OP_TANH_BACKWARD || s->in->kind != ELT_KIND_COMPLEX)
        return;
    const long double tiny = ldexpl(1, s->in->min_exponent);
    const operands x = {{{1, 0}, {1, tiny}}};
    check_value(cell, x, (elt_wide){0.0, 2 * tiny});
    if (fabsl(oracle_value(s, &x).re) > 2 * tiny * tiny)
        complain(cell->check.variants[0], "is judged by an oracle that loses the slope");
}

TEST_GROUP(special_values, cmocka_unit_test(the_listed_values), cmocka_unit_test(nan_stays_nan),
           cmocka_unit_test(exp2_of_an_integer_is_exact),
           cmocka_unit_test(sincos_has_the_bits_of_sin_and_cos),
           cmocka_unit_test(sin_and_cos_never_pass_one),
           cmocka_unit_test(the_slope_of_tanh_survives_beside_one))
