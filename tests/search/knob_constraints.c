/* A constraint means what it does in C, and an error names its place. */
#include "tests/search/support.h"
#include "tuner/space/constraint.h"

/* Gives NULL if it holds with A=7 B=-2 TYPE=float, and otherwise why not. */
static char *objection(const char *text) {
    knob_list knobs = {0};
    assert_fine(knobs_add(&knobs, "A", WORDS("7")));
    assert_fine(knobs_add(&knobs, "B", WORDS("-2")));
    assert_fine(knobs_add(&knobs, "TYPE", WORDS("float", "long double")));
    constraint c;
    constraint_fault fault = {0};
    char *message = constraint_parse(&c, &knobs, text);
    if (!message && (!constraint_holds(&c, 0, &fault) || fault.cause))
        message = fault.cause ? format_text("column %zu: %s", fault.column, fault.cause)
                              : format_text("%s is false", text);
    constraint_release(&c);
    knobs_release(&knobs);
    return message;
}

static void assert_value(const char *expression, long long value) {
    SCOPED char *text = format_text("(%s) == %lld", expression, value);
    assert_fine(objection(text));
}

/* The compiler gives the right value. Each pair of neighbouring levels is here, with operands for
 * which the other grouping gives another value. */
#pragma GCC diagnostic ignored "-Wparentheses"
#define AS_IN_C(expression) assert_value(#expression, expression)

static void operators_bind_as_in_c(void **state) {
    (void)state;
    const long long A = 7, B = -2;
    AS_IN_C(!A * B + ~A * -B);
    AS_IN_C(1 + A * B - A / B + A % B);
    AS_IN_C(100 / A / 2 - 3 - B);
    AS_IN_C(A << 1 + 2 >> 3 - 1);
    AS_IN_C(B >> 1);
    AS_IN_C(A < 1 << 3);
    AS_IN_C(0 == A <= B);
    AS_IN_C(1 != A >= B);
    AS_IN_C(1 == A > B);
    AS_IN_C(A & 2 == 2);
    AS_IN_C(A ^ 5 & 12);
    AS_IN_C(A | 1 ^ 3);
    AS_IN_C(!A && B | 1);
    AS_IN_C(A || B && !A);
    AS_IN_C(A || B ? 3 : 4);
    AS_IN_C(A ? 2 : B ? 3 : 4);
    AS_IN_C((0x10 + 010) * +2L);
    assert_says(objection("\tA < B\r\n"), "is false");
}

static void words_are_compared_with_their_values(void **state) {
    (void)state;
    assert_fine(objection("TYPE == float && (TYPE != 'long double')"));
    assert_says(objection("TYPE == \"long double\""), "is false");
    assert_says(objection("TYPE == int"), "column 9: the knob TYPE has no value \"int\"");
    assert_says(objection("TYPE == 'float"), "column 9: the quote is not closed");
    assert_says(objection("1 + TYPE"), "column 5: not all values of TYPE are integers");
}

static void what_c_leaves_undefined_is_a_fault(void **state) {
    (void)state;
    assert_says(objection("A / 0"), "column 3: division by zero");
    assert_says(objection("1 + A % (B + 2)"), "column 7: division by zero");
    assert_says(objection("A << 64"), "column 3: a shift must be by 0 to 63");
    assert_says(objection("A >> B"), "column 3: a shift must be by 0 to 63");
    const char *overflows[] = {"9223372036854775807 + A",
                               "B - 9223372036854775807",
                               "A * (1 << 62)",
                               "1 << 63",
                               "-(B << 62)",
                               "(B << 62) / -1",
                               "(B << 62) % -1",
                               "9223372036854775808"};
    for (size_t i = 0; i < COUNT_OF(overflows); i++)
        assert_says(objection(overflows[i]), "does not fit in 64 bits");
    assert_fine(objection("(A || A / 0) && !(0 && A / 0) && (A ? 1 : A / 0)"));
}

static void bad_syntax_is_named_with_its_column(void **state) {
    (void)state;
    assert_says(objection(""), "column 1: expected a knob, a number or \"(\", but the text ends");
    assert_says(objection("A = 7"), "\"A = 7\", at column 3: expected \"==\"");
    assert_says(objection("A and B"), "column 3: expected an operator of C");
    assert_says(objection("(A + B"), "column 7: expected an operator or \")\"");
    assert_says(objection("A ? B"), "column 6: expected \":\"");
    assert_says(objection("A > 1.5"), "column 5: expected a signed integer");
    assert_says(objection("A > AB"), "column 5: there is no knob named AB");

    char text[CONSTRAINT_MAX_LENGTH + 2] = {0};
    assert_says(objection(memset(text, '(', CONSTRAINT_MAX_LENGTH)), "nested more than 200 deep");
    assert_says(objection(memset(text, ' ', CONSTRAINT_MAX_LENGTH + 1)), "longer than 4096");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_c),
        cmocka_unit_test(words_are_compared_with_their_values),
        cmocka_unit_test(what_c_leaves_undefined_is_a_fault),
        cmocka_unit_test(bad_syntax_is_named_with_its_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
