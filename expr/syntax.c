/* Recursive descent. After a fault every token is the end, so each function soon returns. */
#include "expr/syntax.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expr/names.h"
#include "runtime/base/error.h"
#include "runtime/base/fp_mode.h"
#include "runtime/base/names.h"
#include "runtime/registry/signature.h"

typedef struct {
    elt_token name;
    int term;
} binding;

typedef struct {
    elt_syntax *syntax;
    elt_token next;
    elt_status status;
    int nesting;
    binding *bindings; /* variables and assigned names, the latest last */
    int binding_count;
} parser;

/* ---- Faults ---- */

/* For "%.*s". */
#define QUOTED(token) (token).length < 60 ? (token).length : 60, (token).at

static int stop(parser *p, const char *at, elt_status status) {
    p->status = elt_fail_at(status, p->syntax->text, at);
    p->next = elt_token_at("");
    return 0;
}

#define FAULT(p, at, ...) ((p)->status ? 0 : stop(p, at, elt_fail(ELT_ERROR_ARGUMENT, __VA_ARGS__)))

static const char *advice_on(elt_token t) {
    static const char *const advice[][2] = {
        {"^", "a power is written **"},
        {"and", "write (a) & (b)"},
        {"or", "write (a) | (b)"},
        {"if", "write where(condition, a, b)"},
        {"//", "write floor(a / b)"},
        {"%", "there is no remainder"},
        {"=", "a comparison is written ==, and an assignment ends with ;"},
        {".", "call functions by their bare names, as in sin(x)"},
        {"[", "take slices beforehand"}};
    for (size_t i = 0; i < sizeof advice / sizeof *advice; i++)
        if (elt_token_is(t, advice[i][0]))
            return advice[i][1];
    return NULL;
}

static int unexpected(parser *p, const char *wanted) {
    const elt_token t = p->next;
    if (t.kind == TOKEN_END)
        return FAULT(p, t.at, "expected %s, but the text ends", wanted);
    const char *advice = advice_on(t);
    return FAULT(p, t.at, "expected %s, not '%.*s'%s%s", wanted, QUOTED(t), advice ? ": " : "",
                 advice ? advice : "");
}

/* ---- Tokens and terms ---- */

static elt_token take(parser *p) {
    const elt_token taken = p->next;
    p->next = elt_token_after(taken);
    return taken;
}

static bool accept(parser *p, const char *text) {
    return elt_token_is(p->next, text) && take(p).length > 0;
}

static int add(parser *p, elt_term term) {
    elt_syntax *s = p->syntax;
    if (p->status || s->term_end > ELT_EXPR_MAX_TERMS)
        return FAULT(p, term.at, "the text has more than %d ops, numbers and variables",
                     ELT_EXPR_MAX_TERMS);
    s->terms[s->term_end] = term;
    return s->term_end++;
}

static int length_of(const parser *p, int term) {
    return p->syntax->terms[term].kind == TERM_LIST ? p->syntax->terms[term].length : 1;
}

static int single(parser *p, int term) {
    const int length = length_of(p, term);
    return length == 1 ? term
                       : FAULT(p, p->syntax->terms[term].at,
                               "%d values stand where one is needed: give them names first, as in "
                               "'s, c = sincos(x); s * c'",
                               length);
}

static int join(parser *p, const char *at, int head, int tail) {
    const int length = length_of(p, head) + length_of(p, tail);
    if (length > ELT_EXPR_MAX_OUTPUTS)
        return FAULT(p, at, "a list has more than %d values", ELT_EXPR_MAX_OUTPUTS);
    return add(p, (elt_term){TERM_LIST, at, .arguments = {head, tail}, .length = length});
}

static int *flatten(const elt_syntax *s, int term, int *to) {
    const elt_term *t = &s->terms[term];
    if (t->kind == TERM_LIST)
        return flatten(s, t->arguments[1], flatten(s, t->arguments[0], to));
    *to = term;
    return to + 1;
}

static int operate(parser *p, const char *at, elt_op op, int a, int b) {
    a = single(p, a);
    b = single(p, b);
    return add(p,
               (elt_term){op == ELT_OP_POW ? TERM_POWER : TERM_CALL, at, op, .arguments = {a, b}});
}

/* ---- Names and numbers ---- */

static int give_name(parser *p, elt_token name, int term) {
    if (p->binding_count == ELT_EXPR_MAX_TERMS)
        return FAULT(p, name.at, "the text has more than %d names", ELT_EXPR_MAX_TERMS);
    p->bindings[p->binding_count++] = (binding){name, term};
    return term;
}

static int named(parser *p, elt_token name) {
    elt_syntax *s = p->syntax;
    if (elt_token_is(name, "True") || elt_token_is(name, "False"))
        return add(
            p, (elt_term){TERM_NUMBER, name.at, .dtype = ELT_BOOL, .number.re = *name.at == 'T'});
    if (elt_token_is(name, "not"))
        return FAULT(p, name.at, "'not' does not work on arrays: write ~(a)");
    for (const binding *b = p->bindings + p->binding_count; b-- > p->bindings;)
        if (b->name.length == name.length && memcmp(b->name.at, name.at, name.length) == 0)
            return b->term;
    if (s->name_count == ELT_EXPR_MAX_VARIABLES)
        return FAULT(p, name.at, "the text has more than %d variables", ELT_EXPR_MAX_VARIABLES);
    s->names[s->name_count] = name;
    return give_name(p, name,
                     add(p, (elt_term){TERM_VARIABLE, name.at, .variable = s->name_count++}));
}

static int number(parser *p, elt_token t) {
    elt_term term = {TERM_NUMBER, .at = t.at};
    return elt_read_number(t, &term.number, &term.dtype)
               ? add(p, term)
               : FAULT(p, t.at, "'%.*s' is not a number", QUOTED(t));
}

/* In a registry, by a function that takes a whole string. */
static int32_t look_up(int32_t (*find)(const char *), const char *at, int length) {
    char name[ELT_MAX_NAME + 2];
    snprintf(name, sizeof name, "%.*s", length, at);
    return find(name);
}

/* ---- Calls ---- */

static int formula(parser *p, int least_precedence);

static void read_cast_dtype(parser *p, elt_term *call) {
    if (p->next.kind != TOKEN_STRING) {
        unexpected(p, "a dtype in quotes, such as 'f32'");
        return;
    }
    const elt_token t = take(p);
    call->dtype = look_up(elt_dtype_named, t.at + 1, t.length - 2);
    if (!call->dtype)
        FAULT(p, t.at, "%.*s is not a dtype; they have names such as 'f32'", QUOTED(t));
}

/* Its place among the arguments, or -1. */
static int read_keyword(parser *p, const elt_op_def *op) {
    const elt_token name = take(p);
    take(p);
    for (int i = 0; i < (int)elt_param_count(op); i++)
        if (elt_token_is(name, op->param_names[i]))
            return ELT_MAX_INPUTS + i;
    FAULT(p, name.at, "%s has no parameter '%.*s'", op->name, QUOTED(name));
    return -1;
}

static int wrong_count(parser *p, const char *at, const elt_op_def *op) {
    return FAULT(p, at, "%s takes %u input%s%s", op->name, op->inputs, op->inputs == 1 ? "" : "s",
                 op->traits & ELT_TRAIT_CHANGES_DTYPE ? " and a dtype"
                 : elt_param_count(op)                ? ", and then its parameters"
                                                      : "");
}

static void read_argument(parser *p, elt_term *call, int position) {
    const elt_op_def *op = elt_op_info(call->op);
    const int beyond = position - (int)op->inputs;
    const char *at = p->next.at;
    if (beyond == 0 && op->traits & ELT_TRAIT_CHANGES_DTYPE) {
        read_cast_dtype(p, call);
        return;
    }
    const bool has_keyword =
        p->next.kind == TOKEN_NAME && elt_token_is(elt_token_after(p->next), "=");
    const int place = has_keyword                         ? read_keyword(p, op)
                      : beyond < 0                        ? position
                      : beyond < (int)elt_param_count(op) ? ELT_MAX_INPUTS + beyond
                                                          : -1;
    if (place < 0 || call->arguments[place])
        wrong_count(p, at, op);
    else
        call->arguments[place] = single(p, formula(p, 0));
}

/* ---- Reductions ---- */

enum { AXIS = ELT_MAX_ARGUMENTS, KEEPDIMS }; /* places beyond the arguments */

static void read_axis(parser *p, elt_term *call) {
    const char *at = p->next.at;
    const int sign = accept(p, "-") ? -1 : 1;
    elt_c128 size;
    elt_dtype dtype;
    if (p->next.kind == TOKEN_NUMBER && elt_read_number(take(p), &size, &dtype) &&
        dtype == ELT_I64 && size.re <= ELT_EXPR_MAX_DIMENSIONS &&
        call->axes.count < ELT_EXPR_MAX_DIMENSIONS)
        call->axes.list[call->axes.count++] = (int16_t)(sign * (int)size.re);
    else
        FAULT(p, at, "an axis must be written as a whole number, of at most %d%s",
              ELT_EXPR_MAX_DIMENSIONS,
              call->op == ELT_OP_MAX   ? "; the larger of two is maximum(a, b)"
              : call->op == ELT_OP_MIN ? "; the smaller of two is minimum(a, b)"
                                       : "");
}

static void read_axes(parser *p, elt_term *call) {
    call->axes.count = 0;
    if ((call->axes.are_all = accept(p, "None")))
        return;
    if (!accept(p, "(")) {
        read_axis(p, call);
        return;
    }
    while (!p->status && !accept(p, ")")) {
        read_axis(p, call);
        if (!accept(p, ",") && !elt_token_is(p->next, ")"))
            unexpected(p, "',' or ')'");
    }
}

/* By position come the inputs, the params, the axis and keepdims. -1 if there is no such place. */
static int reduction_place(parser *p, const elt_op_def *op, int position) {
    const int beyond = position - (int)op->inputs, params = (int)elt_param_count(op);
    const int last = op->traits & ELT_TRAIT_ONE_RESULT ? KEEPDIMS : AXIS;
    if (p->next.kind != TOKEN_NAME || !elt_token_is(elt_token_after(p->next), "=")) {
        const int place = beyond < 0        ? position
                          : beyond < params ? ELT_MAX_INPUTS + beyond
                                            : AXIS + beyond - params;
        return place <= last ? place : -1;
    }
    const bool has_weights = op->traits & ELT_TRAIT_TAKES_WEIGHTS;
    const int place = elt_token_is(p->next, "axis")                                    ? AXIS
                      : last == KEEPDIMS && elt_token_is(p->next, "keepdims")          ? KEEPDIMS
                      : has_weights && elt_token_is(p->next, "weight")                 ? 1
                      : has_weights && op->inputs > 2 && elt_token_is(p->next, "bias") ? 2
                                                                                       : -1;
    if (place < 0)
        return read_keyword(p, op);
    take(p);
    take(p);
    return place;
}

/* As in NumPy, a total of one input takes all axes unless it is told otherwise. */
static int reduction(parser *p, elt_term term) {
    const elt_op_def *op = elt_op_info(term.op);
    term.kind = TERM_REDUCTION;
    term.axes = (elt_axes){op->traits & ELT_TRAIT_ONE_RESULT && op->inputs == 1, false, 1, {-1}};
    bool is_given[KEEPDIMS + 1] = {false};
    for (int position = 0; !p->status && !accept(p, ")"); position++) {
        const char *at = p->next.at;
        const int place = reduction_place(p, op, position);
        if (place < 0 || is_given[place])
            return FAULT(p, at,
                         place < 0 ? "%s has too many arguments" : "%s is given an argument twice",
                         op->name);
        is_given[place] = true;
        if (place == AXIS)
            read_axes(p, &term);
        else if (place != KEEPDIMS)
            term.arguments[place] = place > 0 && accept(p, "None") ? 0 : single(p, formula(p, 0));
        else if (!(term.axes.are_kept = accept(p, "True")) && !accept(p, "False"))
            unexpected(p, "True or False");
        if (!accept(p, ",") && !elt_token_is(p->next, ")"))
            unexpected(p, "an operator, ',' or ')'");
    }
    const bool needs_second = op->inputs > 1 && !(op->traits & ELT_TRAIT_TAKES_WEIGHTS);
    return term.arguments[0] && (term.arguments[1] || !needs_second) ? add(p, term)
                                                                     : wrong_count(p, term.at, op);
}

/* ---- Any call ---- */

static int call(parser *p, elt_token name) {
    elt_term term = {TERM_CALL, name.at, .op = look_up(elt_op_called, name.at, name.length)};
    if (!term.op)
        return stop(p, name.at,
                    elt_fail(ELT_ERROR_UNKNOWN, "there is no function '%.*s'", QUOTED(name)));
    const elt_op_def *op = elt_op_info(term.op);
    if (op->traits & ELT_TRAIT_ON_ROWS)
        return reduction(p, term);
    if (op->inputs == 0)
        return FAULT(p, name.at, "%s has no inputs: write its value instead", op->name);
    for (int position = 0; !p->status && !accept(p, ")"); position++) {
        read_argument(p, &term, position);
        if (!accept(p, ",") && !elt_token_is(p->next, ")"))
            unexpected(p, "an operator, ',' or ')'");
    }
    bool is_whole = term.dtype || !(op->traits & ELT_TRAIT_CHANGES_DTYPE);
    for (uint32_t i = 0; i < op->inputs; i++)
        is_whole &= term.arguments[i] != 0;
    const int first = is_whole ? add(p, term) : wrong_count(p, name.at, op);
    if (op->outputs == 1)
        return first;
    return join(p, name.at, first, add(p, (elt_term){TERM_SECOND, name.at, .arguments = {first}}));
}

/* ---- Formulas ---- */

static int list(parser *p) {
    int all = formula(p, 0);
    for (const char *at = p->next.at; accept(p, ","); at = p->next.at)
        if (p->next.kind != TOKEN_END && !elt_token_is(p->next, ")"))
            all = join(p, at, all, formula(p, 0));
    return all;
}

static int primary(parser *p) {
    if (p->next.kind == TOKEN_NUMBER)
        return number(p, take(p));
    if (p->next.kind == TOKEN_NAME) {
        const elt_token name = take(p);
        return !elt_token_is(name, "not") && accept(p, "(") ? call(p, name) : named(p, name);
    }
    if (!accept(p, "("))
        return unexpected(p, "a number, a name or '('");
    const int inner = list(p);
    return accept(p, ")") ? inner : unexpected(p, "an operator or ')'");
}

static int operand(parser *p) {
    const char *at = p->next.at;
    if (p->nesting > ELT_EXPR_MAX_NESTING)
        return FAULT(p, at, "the text nests more than %d deep", ELT_EXPR_MAX_NESTING);
    p->nesting++;
    int term = accept(p, "+")   ? operand(p)
               : accept(p, "-") ? operate(p, at, ELT_OP_NEGATIVE, operand(p), 0)
               : accept(p, "~") ? operate(p, at, ELT_OP_LOGICAL_NOT, operand(p), 0)
                                : primary(p);
    at = p->next.at;
    if (accept(p, "**"))
        term = operate(p, at, ELT_OP_POW, term, operand(p));
    p->nesting--;
    return term;
}

typedef struct {
    const char *symbol;
    elt_op op;
    int precedence;
} infix;

enum { COMPARING };

static const infix *infix_of(elt_token t) {
    static const infix all[] = {{"<", ELT_OP_LESS, COMPARING},
                                {"<=", ELT_OP_LESS_EQUAL, COMPARING},
                                {">", ELT_OP_GREATER, COMPARING},
                                {">=", ELT_OP_GREATER_EQUAL, COMPARING},
                                {"==", ELT_OP_EQUAL, COMPARING},
                                {"!=", ELT_OP_NOT_EQUAL, COMPARING},
                                {"|", ELT_OP_LOGICAL_OR, 1},
                                {"&", ELT_OP_LOGICAL_AND, 2},
                                {"+", ELT_OP_ADD, 3},
                                {"-", ELT_OP_SUBTRACT, 3},
                                {"*", ELT_OP_MULTIPLY, 4},
                                {"/", ELT_OP_DIVIDE, 4}};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (elt_token_is(t, all[i].symbol))
            return &all[i];
    return NULL;
}

/* a < b < c means (a < b) & (b < c). */
static int formula(parser *p, int least_precedence) {
    int left = operand(p), compared = 0;
    for (const infix *in; (in = infix_of(p->next)) && in->precedence >= least_precedence;) {
        const char *at = take(p).at;
        const int right = formula(p, in->precedence + 1);
        const int result = operate(p, at, in->op, compared ? compared : left, right);
        left = compared ? operate(p, at, ELT_OP_LOGICAL_AND, left, result) : result;
        compared = in->precedence == COMPARING ? right : 0;
    }
    return left;
}

/* ---- The text ---- */

static int count_targets(elt_token t) {
    for (int count = 1; t.kind == TOKEN_NAME; count++, t = elt_token_after(t)) {
        t = elt_token_after(t);
        if (!elt_token_is(t, ","))
            return elt_token_is(t, "=") ? count : 0;
    }
    return 0;
}

static void assignment(parser *p, int targets) {
    elt_token target = p->next;
    for (int i = 0; i < 2 * targets; i++)
        take(p);
    int values[ELT_EXPR_MAX_OUTPUTS];
    const int count = (int)(flatten(p->syntax, list(p), values) - values);
    if (!accept(p, ";"))
        unexpected(p, "an operator, or ';' and then the result");
    if (count != targets)
        FAULT(p, target.at, "%d name%s cannot take %d value%s", targets, targets == 1 ? "" : "s",
              count, count == 1 ? "" : "s");
    for (int i = 0; i < count && !p->status; i++, target = elt_token_after(elt_token_after(target)))
        give_name(p, target, values[i]);
}

static void read_text(parser *p) {
    elt_syntax *s = p->syntax;
    s->terms[0] = (elt_term){TERM_NUMBER, .at = s->text};
    for (int targets; (targets = count_targets(p->next));)
        assignment(p, targets);
    s->result_count = (int)(flatten(s, list(p), s->results) - s->results);
    if (p->next.kind != TOKEN_END)
        unexpected(p, "an operator");
}

elt_status elt_parse(const char *text, elt_syntax *syntax) {
    if (!text)
        return elt_fail(ELT_ERROR_ARGUMENT, "the text is a null pointer");
    const size_t length = strnlen(text, ELT_EXPR_MAX_BYTES + 1);
    if (length > ELT_EXPR_MAX_BYTES)
        return elt_fail(ELT_ERROR_ARGUMENT, "the text is longer than %d bytes", ELT_EXPR_MAX_BYTES);
    ELT_IN_DEFAULT_MODE();
    parser p = {syntax, elt_token_at(text), .status = elt_init()};
    if (p.status != ELT_OK)
        return p.status;

    /* No character makes more than two terms. */
    const size_t room = 1 + (2 * length < ELT_EXPR_MAX_TERMS ? 2 * length : ELT_EXPR_MAX_TERMS);
    *syntax = (elt_syntax){text, malloc(room * sizeof *syntax->terms), .term_end = 1};
    p.bindings = malloc(room * sizeof *p.bindings);
    if (syntax->terms && p.bindings)
        read_text(&p);
    else
        p.status = elt_fail(ELT_ERROR_MEMORY, "out of memory");
    free(p.bindings);
    if (p.status != ELT_OK)
        free(syntax->terms);
    return p.status;
}
