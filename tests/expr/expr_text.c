/* What a text means, which dtype it gives, and how a bad one is refused. */
#include <math.h>
#include <stdlib.h>

#include "elemtune/expr.h"
#include "support/memory.h"
#include "tests/runtime/support.h"

static const elt_variable variables[] = {
    {"x", ELT_F64, ELT_VARIABLE_ARRAY},  {"f", ELT_F32, ELT_VARIABLE_ARRAY},
    {"h", ELT_F16, ELT_VARIABLE_ARRAY},  {"b", ELT_BF16, ELT_VARIABLE_ARRAY},
    {"i", ELT_I32, ELT_VARIABLE_ARRAY},  {"k", ELT_I64, ELT_VARIABLE_NUMBER},
    {"σ", ELT_F64, ELT_VARIABLE_NUMBER}, {"s", ELT_F64, ELT_VARIABLE_SCALAR}};

static elt_status compile(const char *text, elt_expr **expr) {
    return elt_expr_compile(text, variables, COUNT_OF(variables), ELT_TIER_ACCURATE, expr);
}

/* With 3 in every variable. */
static void expect(const char *text, elt_dtype dtype, double wanted) {
    const double three = 3;
    const elt_input inputs[] = {{&three, ELT_F64, 1},
                                {&(float){3}, ELT_F32, 1},
                                {&(elt_f16){0x4200}, ELT_F16, 1},
                                {&(elt_bf16){0x4040}, ELT_BF16, 1},
                                {&(int32_t){3}, ELT_I32, 1},
                                {&(int64_t){3}, ELT_I64, 1},
                                {&three, ELT_F64, 1},
                                {&three, ELT_F64, 1}};
    elt_expr *expr;
    elt_dtype found;
    elt_c128 got;
    assert_ok(compile(text, &expr));
    assert_ok(elt_expr_result_dtype(expr, 0, &found));
    assert_ok(
        elt_expr_run(expr, 1, inputs, COUNT_OF(inputs), &(elt_output){&got, ELT_C128, 1}, 1, 0));
    elt_expr_free(expr);
    if (found != dtype || got.re != wanted)
        fail_msg("%.80s gives %a in %s", text, got.re, elt_dtype_info(found)->name);
}

static void precedence_is_pythons(void **state) {
    (void)state;
    expect("-x**2", ELT_F64, -9);
    expect("2**-x", ELT_F64, 0.125);
    expect("2**x**2", ELT_F64, 512);
    expect("x - 2 - 5", ELT_F64, -4);
    expect("24 / x / 2 * 5", ELT_F64, 20);
    expect("1 + 2 * x - -+x", ELT_F64, 10);
    expect("(x > 1) | (x > 5) & (x < 0)", ELT_BOOL, 1);
    expect("~(x > 1) | True", ELT_BOOL, 1);
    expect("1 < x + 1 < 4", ELT_BOOL, 0);
    expect("5 > x > 2 != x", ELT_BOOL, 1);
}

static void text_may_be_as_people_type_it(void **state) {
    (void)state;
    expect("\xef\xbb\xbf  x\t*\r\n 1_0. # ten\r\n + \\\n .5E+1 + 0x10 + 1e-400\n", ELT_F64, 51);
    expect("SQRT(x * x,) + absolute(-σ)", ELT_F64, 6);
    expect("d = x - 1; x = d * d; x + d", ELT_F64, 6);
    expect("a, c = sincos(x - 3); a, c = c, a; (a,)", ELT_F64, 1);
    expect("leaky_relu(-x, 0.5) + leaky_relu(-x, slope=k) + nan_to_num(x / 0, posinf=σ)", ELT_F64,
           -7.5);
}

static void numbers_take_the_dtype_of_arrays(void **state) {
    (void)state;
    expect("f * 0.1", ELT_F32, 3 * 0.1F);
    expect("f * ((1 + σ * 1e-10) - 1)", ELT_F32, 3 * (float)((1 + 3 * 1e-10) - 1));
    expect("f * s", ELT_F64, 9);
    expect("f * 1j * 1j", ELT_C64, -3);
    expect("x * (k + 0j)", ELT_C128, 9);
    expect("f * (k > 2)", ELT_F32, 3);
    expect("k / 2", ELT_F64, 1.5);
    expect("where(f > 0, 1, 0)", ELT_F64, 1);
    expect("i * 0.5", ELT_F64, 1.5);
    expect("i * f", ELT_F64, 9);
    expect("i**2.0", ELT_F64, 9);
    expect("abs(i)", ELT_I32, 3);
    expect("(f * f)**(1 / 2) * f**-1", ELT_F32, 3 * (1 / 3.0F));
}

static void narrow_dtypes_round_once(void **state) {
    (void)state;
    expect("h * 1e6 / 1e6", ELT_F16, 3);
    expect("(b + 1024) - 1024", ELT_BF16, 3);
    expect("cast(b + 1024, 'bf16') - 1024", ELT_BF16, 0);
    expect("b * h", ELT_F32, 9);
    expect("cast(x / 7, \"F32\")", ELT_F32, (float)(3.0 / 7));
    expect("cis(h - 3)", ELT_C64, 1);
}

static void refused(const char *text, elt_status status, const char *message) {
    elt_expr *expr = (elt_expr *)&expr;
    assert_fails(compile(text, &expr), status, message);
    assert_null(expr);
}

static void a_fault_has_its_place_and_cause(void **state) {
    (void)state;
    static const char *const bad[][2] = {
        {"", "column 1: expected a number, a name or '(', but the text ends"},
        {"x +", "column 4: expected a number"},
        {"σ * (x", "column 7: expected an operator or ')'"},
        {"x)", "column 2: expected an operator, not ')'"},
        {"x +\r\n  2 x", "line 2, column 5: expected an operator, not 'x'"},
        {"x ^ 2", "column 3: expected an operator, not '^': a power is written **"},
        {"x > 0 and x < 1", "write (a) & (b)"},
        {"not (x > 0)", "write ~(a)"},
        {"x.real", "bare names"},
        {"x = 1", "';' and then the result"},
        {"1.2.3", "'1.2.3' is not a number"},
        {"2x", "'2x' is not a number"},
        {"1__0", "is not a number"},
        {"x \x01", "not '?'"},
        {"sin(x, x)", "column 8: sin takes 1 input"},
        {"pow(x)", "column 1: pow takes 2 inputs"},
        {"elu(x, beta=1)", "column 8: elu has no parameter 'beta'"},
        {"elu(x, 1, alpha=1)", "elu takes 1 input, and then its parameters"},
        {"cast(x)", "cast takes 1 input and a dtype"},
        {"cast(x, f32)", "a dtype in quotes"},
        {"cast(x, 'half')", "'half' is not a dtype"},
        {"fill(1)", "fill has no inputs"},
        {"sincos(x) + 1", "2 values stand where one is needed"},
        {"a, c = x; a", "2 names cannot take 1 value"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        refused(bad[i][0], ELT_ERROR_ARGUMENT, bad[i][1]);
    refused("1 + sine(x)", ELT_ERROR_UNKNOWN, "column 5: there is no function 'sine'");
    refused("x + X", ELT_ERROR_UNKNOWN, "column 5: there is no variable 'X'");
    refused("i + k", ELT_ERROR_UNSUPPORTED, "column 3: add of integers alone");
    refused("i**2", ELT_ERROR_UNSUPPORTED, "square of integers alone");
    refused("(x * 1j)**2.5", ELT_ERROR_UNSUPPORTED, "column 9: pow is not defined on c128");
    refused("x > 0 & x < 1", ELT_ERROR_UNSUPPORTED, "comparisons need parentheses");
    refused("where(x, 1, 2)", ELT_ERROR_UNSUPPORTED, "must be bool");
    refused("elu(x, x)", ELT_ERROR_UNSUPPORTED, "alpha must be one real number");
    refused("cast(x, 'c64')", ELT_ERROR_CAST, "keeps the kind of number");
}

/* `piece` may have a %d for its index. The result lasts until the next call. */
static const char *repeated(const char *piece, int count, const char *middle, const char *closing) {
    static char text[1 << 20];
    char *end = text;
    for (int i = 0; i < count; i++)
        end += sprintf(end, piece, i);
    end = stpcpy(end, middle);
    for (int i = 0; i < count; i++)
        end = stpcpy(end, closing);
    return text;
}

static void limits_are_met_exactly(void **state) {
    (void)state;
    expect(repeated("(", ELT_EXPR_MAX_NESTING, "x", ")"), ELT_F64, 3);
    refused(repeated("(", ELT_EXPR_MAX_NESTING + 1, "x", ")"), ELT_ERROR_ARGUMENT,
            "nests more than 100");
    refused(repeated("-", 60000, "x", ""), ELT_ERROR_ARGUMENT, "nests more than 100");
    refused(repeated("x**", 20000, "x", ""), ELT_ERROR_ARGUMENT, "nests more than 100");
    expect(repeated("x+", ELT_EXPR_MAX_TERMS - 1, "x", ""), ELT_F64, 3 * ELT_EXPR_MAX_TERMS);
    refused(repeated("x+", ELT_EXPR_MAX_TERMS, "x", ""), ELT_ERROR_ARGUMENT, "more than 2048 ops");
    expect(repeated("x*1j*%d+", 400, "x", ""), ELT_C128, 3);
    expect(repeated(" ", ELT_EXPR_MAX_BYTES - 1, "x", ""), ELT_F64, 3);
    refused(repeated(" ", ELT_EXPR_MAX_BYTES, "x", ""), ELT_ERROR_ARGUMENT,
            "longer than 65536 bytes");
    refused(repeated("v%d+", ELT_EXPR_MAX_VARIABLES, "x", ""), ELT_ERROR_ARGUMENT,
            "more than 64 variables");
    refused(repeated("x,", ELT_EXPR_MAX_OUTPUTS, "x", ""), ELT_ERROR_ARGUMENT,
            "more than 16 values");
    refused(repeated("a=x;", 5000, "a", ""), ELT_ERROR_ARGUMENT, "more than 2048 names");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(precedence_is_pythons),
                                       cmocka_unit_test(text_may_be_as_people_type_it),
                                       cmocka_unit_test(numbers_take_the_dtype_of_arrays),
                                       cmocka_unit_test(narrow_dtypes_round_once),
                                       cmocka_unit_test(a_fault_has_its_place_and_cause),
                                       cmocka_unit_test(limits_are_met_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
