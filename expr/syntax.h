/* An expression as it was written, before any dtype is known. Its grammar is part of Python's:
 *
 *     text        {name {"," name} "=" list ";"} list
 *     list        formula {"," formula}
 *     formula     operands joined by < <= > >= == != | & + - * /, in rising order of precedence
 *     operand     ("+" | "-" | "~") operand, or primary ["**" operand]
 *     primary     number, name, name "(" arguments ")", or "(" list ")"
 *
 * A reduction's axis is None, a whole number, or a tuple of those.
 */
#pragma once

#include "elemtune/expr.h"
#include "elemtune/plugin.h"
#include "expr/tokens.h"

enum { ELT_MAX_ARGUMENTS = ELT_MAX_INPUTS + ELT_MAX_PARAMS };

/* Of a reduction. */
typedef struct {
    bool are_all, are_kept;
    uint8_t count;
    int16_t list[ELT_EXPR_MAX_DIMENSIONS];
} elt_axes;

/* Terms refer to earlier ones by their index. Index 0 stands for none. */
typedef struct {
    enum {
        TERM_NUMBER,
        TERM_VARIABLE,
        TERM_CALL,
        TERM_REDUCTION,
        TERM_POWER,  /* the operator, which unlike a call of pow may be rewritten */
        TERM_SECOND, /* the second output of a call */
        TERM_LIST    /* two terms, either of which may be a list */
    } kind;
    const char *at;
    elt_op op;
    int arguments[ELT_MAX_ARGUMENTS]; /* the inputs, and from ELT_MAX_INPUTS on the params */
    elt_dtype dtype; /* of a number; that a cast gives; or that a variable counts as */
    elt_c128 number;
    int variable; /* its index among the names */
    int length;   /* of a list */
    elt_axes axes;
} elt_term;

typedef struct {
    const char *text; /* the caller's */
    elt_term *terms;
    int term_end;
    elt_token names[ELT_EXPR_MAX_VARIABLES]; /* those that it does not assign, where first used */
    int name_count;
    int results[ELT_EXPR_MAX_OUTPUTS], result_count;
    bool keeps_precision; /* its results are not rounded to their dtypes */
} elt_syntax;

/* Starts the runtime. Free the terms afterwards, unless it fails. */
elt_status elt_parse(const char *text, elt_syntax *syntax);
