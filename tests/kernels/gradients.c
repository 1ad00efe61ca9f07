/* Each backward op against central differences of its forward op, and not against the oracle, which
 * shares its formula. For a result f(z) and an incoming gradient g, the loss is Re(conj(g) f(z)),
 * and its gradient is dL/dx + i dL/dy. */
#include <complex.h>
#include <math.h>
#include <string.h>

#include "runtime/registry/rules.h"
#include "tests/kernels/support.h"
#include "verify/oracle.h"

typedef double complex number;

static number same(number z) { return z; }
static number logit(number y) { return log(creal(y) / (1 - creal(y))); }

typedef struct {
    elt_op backward, forward;
    number (*point)(number saved); /* the z at which the op's second input was saved */
} gradient;

static const gradient gradients[] = {
    {ELT_OP_TANH_BACKWARD, ELT_OP_TANH, catanh},
    {ELT_OP_SIGMOID_BACKWARD, ELT_OP_SIGMOID, logit},
    {ELT_OP_SOFTPLUS_BACKWARD, ELT_OP_SOFTPLUS, same},
    {ELT_OP_SILU_BACKWARD, ELT_OP_SILU, same},
    {ELT_OP_GELU_BACKWARD, ELT_OP_GELU, same},
    {ELT_OP_GELU_TANH_BACKWARD, ELT_OP_GELU_TANH, same},
    {ELT_OP_RELU_BACKWARD, ELT_OP_RELU, same},
    {ELT_OP_LEAKY_RELU_BACKWARD, ELT_OP_LEAKY_RELU, same},
    {ELT_OP_ELU_BACKWARD, ELT_OP_ELU, same},
    {ELT_OP_COS_BACKWARD, ELT_OP_COS, same},
    {ELT_OP_REAL_BACKWARD, ELT_OP_REAL, same},
    {ELT_OP_IMAG_BACKWARD, ELT_OP_IMAG, same},
    {ELT_OP_CONJ, ELT_OP_CONJ, same},
};

static const gradient *gradient_by(elt_op backward) {
    for (size_t i = 0; i < COUNT_OF(gradients); i++)
        if (gradients[i].backward == backward)
            return &gradients[i];
    return NULL;
}

static double loss(elt_op forward, elt_dtype dtype, number g, number z) {
    number result;
    elt_call call = ELT_CALL_INIT;
    call.op = forward;
    call.n = 1;
    call.in[0] = (elt_input){&z, dtype, 1};
    call.out = (elt_output){&result, ELT_C128, 1};
    assert_int_equal(elt_apply(&call), ELT_OK);
    return creal(conj(g) * result);
}

static double slope(elt_op forward, elt_dtype dtype, number g, number z, number direction) {
    const double step = 0x1p-17;
    return (loss(forward, dtype, g, z + step * direction) -
            loss(forward, dtype, g, z - step * direction)) /
           (2 * step);
}

/* Between -0.9 and 0.9 in each part, and exact in the dtype. */
static elt_wide draw(const subject *s, random_source *source) {
    elt_c128 element;
    elt_wide z = {random_between(source, -0.9, 0.9), random_between(source, -0.9, 0.9)};
    write_elements(s->dtype, 1, &z, &element);
    read_elements(s->dtype, 1, &element, &z);
    return z;
}

static number as_number(elt_wide z) { return (double)z.re + (double)z.im * I; }

static void check_point(const test_cell *cell, const gradient *of, operands x) {
    const subject *s = &cell->subject;
    if (elt_op_info(of->forward)->out[0] == ELT_AS_REAL)
        x.in[0].im = 0;
    if (of->point == logit)
        x.in[1].re = fabsl(x.in[1].re);
    const number g = as_number(x.in[0]), z = of->point(as_number(x.in[1]));
    const number expected =
        s->out->kind == ELT_KIND_COMPLEX
            ? slope(of->forward, ELT_C128, g, z, 1) + I * slope(of->forward, ELT_C128, g, z, I)
            : slope(of->forward, ELT_F64, g, z, 1);
    const double difference_error = 1e-9;
    const double tolerance =
        difference_error +
        2 * elt_max_ulp(s->op, s->dtype, ELT_TIER_FAST) *
            (double)ulp_at(s->in, conventions_of(s).ulps == OF_RESULT ? cabs(expected) : cabs(g));
    FOR_EACH_TESTED(v, cell) {
        const number got = as_number(result_for(s, v, x));
        if (!(cabs(got - expected) <= tolerance))
            complain(v, "at %g%+gi it gave %.9g%+.9gi, and differences %.9g%+.9gi", creal(z),
                     cimag(z), creal(got), cimag(got), creal(expected), cimag(expected));
    }
}

CELL_TEST(backward_ops_match_finite_differences) {
    enum { POINTS = 24 };
    const subject *s = &cell->subject;
    const gradient *of = gradient_by(s->op);
    random_source source = {0};
    for (int i = 0; i < POINTS && of && elt_is_float(s->in); i++)
        check_point(cell, of, (operands){{draw(s, &source), draw(s, &source)}});
}

static void every_backward_op_is_checked(void **state) {
    (void)state;
    for (elt_op op = ELT_OP_NONE + 1; elt_is_builtin_op(op); op++)
        if (strstr(elt_op_info(op)->name, "_backward"))
            assert_non_null(gradient_by(op));
}

TEST_GROUP(gradients, cmocka_unit_test(every_backward_op_is_checked),
           cmocka_unit_test(backward_ops_match_finite_differences))
