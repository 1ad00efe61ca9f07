#include "expr/exact.h"

#include <math.h>
#include <string.h>

#include "runtime/arrays/cast.h"
#include "runtime/base/error.h"

/* For each comparison, the orders of its inputs at which it holds. */
enum { BELOW = 1, SAME = 2, ABOVE = 4, UNORDERED = 8 };
static const uint8_t holds_at[ELT_MAX_OPS] = {
    [ELT_OP_LESS] = BELOW,    [ELT_OP_LESS_EQUAL] = BELOW | SAME,
    [ELT_OP_GREATER] = ABOVE, [ELT_OP_GREATER_EQUAL] = ABOVE | SAME,
    [ELT_OP_EQUAL] = SAME,    [ELT_OP_NOT_EQUAL] = BELOW | ABOVE | UNORDERED};
#define ORDER_OF(a, b) ((a) < (b) ? BELOW : (a) > (b) ? ABOVE : (a) == (b) ? SAME : UNORDERED)

/* ---- Arrays of i64 ---- */

/* X(OP, its result from the elements a, b and c) */
#define INTEGER_OPS(X)                          \
    X(NEGATIVE, -(uint64_t)a)                   \
    X(SQUARE, ((uint64_t)a * a))                \
    X(ADD, (uint64_t)a + b)                     \
    X(SUBTRACT, (uint64_t)a - b)                \
    X(MULTIPLY, ((uint64_t)a * b))              \
    X(SIGN, (a > 0) - (a < 0))                  \
    X(MAXIMUM, a > b ? a : b)                   \
    X(MINIMUM, a < b ? a : b)                   \
    X(CLIP, a > c || b > c ? c : a < b ? b : a) \
    X(WHERE, a ? b : c)

bool elt_has_integer_loop(elt_op op) {
#define IS_OP(OP, ...) || op == ELT_OP_##OP
    return holds_at[op] INTEGER_OPS(IS_OP);
}

static int64_t integer_result(elt_op op, int64_t a, int64_t b, int64_t c) {
#define CASE(OP, formula) \
    case ELT_OP_##OP:     \
        return (int64_t)(formula);
    switch (op) {
        INTEGER_OPS(CASE)
    default:
        return (holds_at[op] & ORDER_OF(a, b)) != 0;
    }
}

void elt_run_integer_loop(elt_op op, size_t n, const void *const *in, elt_dtype result_dtype,
                          void *result) {
    const int64_t *a = in[0], *b = in[1] ? in[1] : a, *c = in[2] ? in[2] : b;
    const uint8_t *condition = in[0];
    for (size_t i = 0; i < n; i++) {
        const int64_t y = integer_result(op, op == ELT_OP_WHERE ? condition[i] : a[i], b[i], c[i]);
        if (result_dtype == ELT_BOOL)
            ((uint8_t *)result)[i] = y != 0;
        else
            ((int64_t *)result)[i] = y;
    }
}

/* ---- Numbers ---- */

static elt_number of_whole(elt_whole x) { return (elt_number){x, false, 0}; }
static elt_number of_real(double x) { return (elt_number){.is_float = true, .real = x}; }

static double real_of(const elt_number *x) {
    return x->is_float ? x->real : elt_whole_to_double(&x->whole);
}

static elt_number read_number(elt_dtype dtype, const void *element) {
    if (dtype == ELT_NUMBER)
        return *(const elt_number *)element;
    if (dtype == ELT_F64)
        return of_real(*(const double *)element);
    const bool is_signed = elt_dtype_entry(dtype)->kind == ELT_KIND_SIGNED;
    uint64_t bits;
    elt_cast(1, dtype, element, is_signed ? ELT_I64 : ELT_U64, &bits);
    const bool is_negative = is_signed && bits >> 63;
    return of_whole(elt_whole_of(is_negative ? -bits : bits, is_negative));
}

static elt_status write_number(const elt_number *x, elt_dtype dtype, void *element) {
    if (x->whole.is_too_large)
        return elt_fail(ELT_ERROR_ARGUMENT, "an integer is too large for a float");
    if (dtype == ELT_NUMBER)
        *(elt_number *)element = *x;
    else if (dtype == ELT_F64)
        *(double *)element = real_of(x);
    else if (dtype == ELT_BOOL)
        *(uint8_t *)element = real_of(x) != 0;
    else if (x->is_float || !elt_whole_to_i64(&x->whole, element))
        return elt_fail(ELT_ERROR_ARGUMENT, "%g does not fit i64: make it a float", real_of(x));
    return ELT_OK;
}

/* Rounding keeps the order, but may make a whole number equal to a float. */
static int order_of(const elt_number *a, const elt_number *b) {
    const double x = real_of(a), y = real_of(b);
    if (x != y || isinf(x) || (a->is_float && b->is_float))
        return ORDER_OF(x, y);
    const elt_whole first = a->is_float ? elt_whole_of_double(x) : a->whole;
    const elt_whole second = b->is_float ? elt_whole_of_double(y) : b->whole;
    const int order = elt_whole_compare(&first, &second);
    return ORDER_OF(order, 0);
}

static elt_number negated(const elt_number *a) {
    return a->is_float ? of_real(-a->real) : of_whole(elt_whole_negated(a->whole));
}

static elt_number sum(const elt_number *a, const elt_number *b) {
    return a->is_float || b->is_float ? of_real(real_of(a) + real_of(b))
                                      : of_whole(elt_whole_sum(&a->whole, &b->whole));
}

static elt_number product(const elt_number *a, const elt_number *b) {
    return a->is_float || b->is_float ? of_real(real_of(a) * real_of(b))
                                      : of_whole(elt_whole_product(&a->whole, &b->whole));
}

static double real_power(elt_number_rules rules, double x, double y) {
    double result;
    elt_call call = ELT_CALL_INIT;
    call.op = ELT_OP_POW;
    call.n = 1;
    call.tier = ELT_TIER_REPRODUCIBLE;
    call.in[0] = (elt_input){&x, ELT_F64, 1};
    call.in[1] = (elt_input){&y, ELT_F64, 1};
    call.out = (elt_output){&result, ELT_F64, 1};
    return rules.is_reproducible && elt_apply(&call) == ELT_OK ? result : pow(x, y);
}

bool elt_works_out(elt_op op) {
    return elt_has_integer_loop(op) || op == ELT_OP_DIVIDE || op == ELT_OP_POW || op == ELT_OP_ABS;
}

static elt_number number_result(elt_number_rules rules, elt_op op, const elt_number *a,
                                const elt_number *b, const elt_number *c) {
    const bool are_whole = !a->is_float && !b->is_float;
    switch (op) {
    case ELT_OP_CAST:
        return *a;
    case ELT_OP_NEGATIVE:
        return negated(a);
    case ELT_OP_ABS:
        return signbit(real_of(a)) ? negated(a) : *a;
    case ELT_OP_SQUARE:
        return product(a, a);
    case ELT_OP_ADD:
        return sum(a, b);
    case ELT_OP_SUBTRACT:
        return are_whole ? sum(a, (elt_number[]){negated(b)}) : of_real(real_of(a) - real_of(b));
    case ELT_OP_MULTIPLY:
        return product(a, b);
    case ELT_OP_DIVIDE:
        return of_real(are_whole ? elt_whole_ratio(&a->whole, &b->whole) : real_of(a) / real_of(b));
    case ELT_OP_POW:
        return are_whole && !b->whole.is_negative
                   ? of_whole(elt_whole_power(&a->whole, &b->whole))
                   : of_real(real_power(rules, real_of(a), real_of(b)));
    case ELT_OP_SIGN:
        return of_whole(elt_whole_of(real_of(a) != 0, real_of(a) < 0));
    case ELT_OP_MAXIMUM:
        return order_of(a, b) == BELOW ? *b : *a;
    case ELT_OP_MINIMUM:
        return order_of(a, b) == ABOVE ? *b : *a;
    case ELT_OP_CLIP:
        a = order_of(a, b) == BELOW ? b : a;
        return order_of(a, c) == ABOVE ? *c : *a;
    case ELT_OP_WHERE:
        return real_of(a) != 0 ? *b : *c;
    default:
        return of_whole(elt_whole_of((holds_at[op] & order_of(a, b)) != 0, false));
    }
}

static elt_status check_as_python(elt_op op, const elt_number *x, const elt_number *result) {
    const double a = real_of(&x[0]), b = real_of(&x[1]);
    if (op == ELT_OP_DIVIDE && b == 0)
        return elt_fail(ELT_ERROR_ARGUMENT, "the number %g is divided by zero", a);
    if (op != ELT_OP_POW || !result->is_float || isfinite(result->real) || !isfinite(a) ||
        !isfinite(b))
        return ELT_OK;
    return elt_fail(ELT_ERROR_ARGUMENT, "%g to the power of %g %s", a, b,
                    a == 0                ? "divides by zero"
                    : isnan(result->real) ? "is complex: add 0j to the base"
                                          : "is too large for a float");
}

elt_status elt_work_out(elt_number_rules rules, elt_op op, const elt_dtype *dtypes,
                        const void *const *in, elt_dtype result_dtype, void *result) {
    elt_number x[ELT_MAX_INPUTS];
    for (int i = 0; i < ELT_MAX_INPUTS; i++)
        x[i] = in[i] ? read_number(dtypes[i], in[i]) : of_real(0);
    const elt_number y = number_result(rules, op, &x[0], &x[1], &x[2]);
    const elt_status status = rules.refuses_as_python ? check_as_python(op, x, &y) : ELT_OK;
    return status ? status : write_number(&y, result_dtype, result);
}
