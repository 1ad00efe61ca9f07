/* From a constraint's text to its terms, by precedence climbing. After the first error the parser
 * sees the end of the text, so every rule returns at once. */
#include "tuner/space/constraint.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

enum { LOOSEST = 1, EQUALITY = 6 };

typedef struct {
    const char *symbol;
    int precedence;
    constraint_term_kind kind;
} binary_operator;

/* A symbol comes before any that it starts with. */
static const binary_operator operators[] = {
    {"||", 1, TERM_OR},           {"&&", 2, TERM_AND},
    {"==", EQUALITY, TERM_EQUAL}, {"!=", EQUALITY, TERM_UNEQUAL},
    {"<=", 7, TERM_AT_MOST},      {">=", 7, TERM_AT_LEAST},
    {"<<", 8, TERM_SHIFT_LEFT},   {">>", 8, TERM_SHIFT_RIGHT},
    {"|", 3, TERM_BIT_OR},        {"^", 4, TERM_BIT_XOR},
    {"&", 5, TERM_BIT_AND},       {"<", 7, TERM_LESS},
    {">", 7, TERM_GREATER},       {"+", 9, TERM_ADD},
    {"-", 9, TERM_SUBTRACT},      {"*", 10, TERM_MULTIPLY},
    {"/", 10, TERM_DIVIDE},       {"%", 10, TERM_REMAINDER},
};

typedef const constraint_term *term;

typedef struct {
    constraint *result;
    const knob_list *knobs;
    const char *at; /* never at white space */
    size_t terms, depth;
    char *error;
} parser;

static size_t column(const parser *p) { return (size_t)(p->at - p->result->text) + 1; }

static void advance(parser *p, size_t length) {
    for (p->at += length; isspace((unsigned char)*p->at);)
        p->at++;
}

static bool accept(parser *p, char symbol) {
    if (*p->at != symbol)
        return false;
    advance(p, 1);
    return true;
}

/* Takes over `cause`. */
static term fail(parser *p, char *cause) {
    if (!p->error)
        p->error = format_text("the constraint \"%s\", at column %zu: %s", p->result->text,
                               column(p), cause);
    free(cause);
    p->at += strlen(p->at);
    return NULL;
}

static term expected(parser *p, const char *what) {
    return fail(p, *p->at ? format_text("expected %s, but found \"%s\"", what, p->at)
                          : format_text("expected %s, but the text ends", what));
}

static term add(parser *p, constraint_term t) {
    if (t.knob && t.knob->stride < p->result->stride)
        p->result->stride = t.knob->stride;
    p->result->terms[p->terms] = t;
    return &p->result->terms[p->terms++];
}

static term add_number(parser *p, int64_t number) {
    return add(p, (constraint_term){.kind = TERM_NUMBER, .number = number});
}

static term add_binary(parser *p, constraint_term_kind kind, size_t where, term a, term b) {
    return add(p, (constraint_term){.kind = kind, .column = where, .operands = {a, b}});
}

static const binary_operator *next_operator(const parser *p) {
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (!strncmp(p->at, operators[i].symbol, strlen(operators[i].symbol)))
            return &operators[i];
    return NULL;
}

static const knob *next_knob(const parser *p) {
    char *name = format_text("%.*s", (int)identifier_length(p->at), p->at);
    const knob *k = knobs_find(p->knobs, name);
    free(name);
    return k;
}

static term misused_words(parser *p, const knob *k) {
    return fail(p, format_text("not all values of %s are integers, so it can only be compared with "
                               "one of them, as in %s == %s",
                               k->name, k->name, k->values[0]));
}

static term parse_word_comparison(parser *p, const knob *k) {
    advance(p, strlen(k->name));
    const binary_operator *op = next_operator(p);
    if (!op || op->precedence != EQUALITY)
        return misused_words(p, k);
    advance(p, strlen(op->symbol));

    const bool quoted = *p->at == '"' || *p->at == '\'';
    const size_t length = strcspn(p->at + quoted, quoted ? (char[]){*p->at, 0} : " \t\r\n()&|?:");
    if (quoted && !p->at[1 + length])
        return fail(p, format_text("the quote is not closed"));
    char *value = format_text("%.*s", (int)length, p->at + quoted);
    const size_t position = knob_find_value(k, value);
    if (position == SIZE_MAX)
        fail(p, format_text("the knob %s has no value \"%s\"", k->name, value));
    else
        advance(p, quoted ? length + 2 : length);
    free(value);
    const term actual = add(p, (constraint_term){.kind = TERM_POSITION, .knob = k});
    return add_binary(p, op->kind, 0, actual, add_number(p, (int64_t)position));
}

static term parse_number(parser *p) {
    char *end;
    errno = 0;
    const int64_t number = strtoll(p->at, &end, 0);
    if (errno)
        return fail(p, format_text("the number does not fit in 64 bits"));
    end += strspn(end, "lL");
    if (*end == '.' || isalnum((unsigned char)*end))
        return expected(p, "a signed integer");
    advance(p, (size_t)(end - p->at));
    return add_number(p, number);
}

static term parse_knob(parser *p) {
    const size_t length = identifier_length(p->at);
    if (!length)
        return expected(p, "a knob, a number or \"(\"");
    const knob *k = next_knob(p);
    if (!k)
        return fail(p, format_text("there is no knob named %.*s", (int)length, p->at));
    if (!k->integers)
        return misused_words(p, k);
    advance(p, length);
    return add(p, (constraint_term){.kind = TERM_KNOB, .knob = k});
}

static term parse_nested(parser *p, term (*rule)(parser *)) {
    if (p->depth == CONSTRAINT_MAX_DEPTH)
        return fail(p, format_text("it is nested more than %d deep", CONSTRAINT_MAX_DEPTH));
    p->depth++;
    const term t = rule(p);
    p->depth--;
    return t;
}

static term parse_expression(parser *p);

static term parse_operand(parser *p) {
    static const struct {
        char symbol;
        int left; /* -x is 0 - x, and so on */
        constraint_term_kind kind;
    } prefixes[] = {
        {'-', 0, TERM_SUBTRACT}, {'+', 0, TERM_ADD}, {'!', 0, TERM_EQUAL}, {'~', -1, TERM_BIT_XOR}};
    const size_t where = column(p);
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (accept(p, prefixes[i].symbol)) {
            const term right = parse_nested(p, parse_operand);
            return add_binary(p, prefixes[i].kind, where, add_number(p, prefixes[i].left), right);
        }
    if (accept(p, '(')) {
        const term inner = parse_nested(p, parse_expression);
        return accept(p, ')') ? inner : expected(p, "an operator or \")\"");
    }
    return isdigit((unsigned char)*p->at) ? parse_number(p) : parse_knob(p);
}

static term parse_binary(parser *p, int precedence) {
    const knob *k = next_knob(p);
    const bool compares_words = k && !k->integers && precedence <= EQUALITY;
    term left = compares_words ? parse_word_comparison(p, k) : parse_operand(p);
    for (const binary_operator *op; (op = next_operator(p)) && op->precedence >= precedence;) {
        const size_t where = column(p);
        advance(p, strlen(op->symbol));
        left = add_binary(p, op->kind, where, left, parse_binary(p, op->precedence + 1));
    }
    return left;
}

static term parse_expression(parser *p) {
    const term condition = parse_binary(p, LOOSEST);
    if (!accept(p, '?'))
        return condition;
    const term yes = parse_nested(p, parse_expression);
    const term no = accept(p, ':') ? parse_nested(p, parse_expression) : expected(p, "\":\"");
    return add(p, (constraint_term){.kind = TERM_CHOICE, .operands = {condition, yes, no}});
}

char *constraint_parse(constraint *c, const knob_list *knobs, const char *text) {
    *c = (constraint){0};
    const size_t length = strlen(text);
    if (length > CONSTRAINT_MAX_LENGTH)
        return format_text("the constraint \"%.40s...\" is longer than %d characters: split it",
                           text, CONSTRAINT_MAX_LENGTH);
    c->text = format_text("%s", text);
    c->terms = allocate(2 * length, sizeof *c->terms); /* a prefix makes two of one character */
    c->stride = knobs_settings(knobs);

    parser p = {.result = c, .knobs = knobs, .at = c->text};
    advance(&p, 0);
    c->root = parse_expression(&p);
    if (*p.at)
        expected(&p, *p.at == '=' ? "\"==\"" : "an operator of C");
    if (p.error)
        constraint_release(c);
    return p.error;
}

void constraint_release(constraint *c) {
    free(c->text);
    free(c->terms);
    *c = (constraint){0};
}
