/* A condition on knobs, written as an integer expression of C: "TILE >= 8 || ORDER == 0". It has
 * all of C's operators that change nothing, on signed 64-bit integers. A knob whose values are not
 * all integers can only be compared with one of them, which may be quoted: "TYPE != double". */
#pragma once

#include "tuner/space/knobs.h"

enum { CONSTRAINT_MAX_LENGTH = 4096, CONSTRAINT_MAX_DEPTH = 200 };

typedef enum {
    TERM_NUMBER,
    TERM_KNOB,     /* the integer that the knob is set to */
    TERM_POSITION, /* the position of the knob's value */
    TERM_CHOICE,
    TERM_OR,
    TERM_AND,
    TERM_BIT_OR,
    TERM_BIT_XOR,
    TERM_BIT_AND,
    TERM_EQUAL,
    TERM_UNEQUAL,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_GREATER,
    TERM_AT_LEAST,
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER,
} constraint_term_kind;

typedef struct constraint_term {
    constraint_term_kind kind;
    size_t column; /* from 1 */
    int64_t number;
    const knob *knob;
    const struct constraint_term *operands[3];
} constraint_term;

typedef struct {
    char *text;
    constraint_term *terms;
    const constraint_term *root;
    setting_id stride; /* the verdict is the same from one multiple of this to the next */
} constraint;

/* Gives NULL or a message. The knobs must not change while the constraint lives. */
char *constraint_parse(constraint *c, const knob_list *knobs, const char *text);
void constraint_release(constraint *c);

/* Why an expression has no value, as with a division by zero. */
typedef struct {
    const char *cause; /* NULL if it has one */
    size_t column;
} constraint_fault;

/* The answer means nothing if this sets `fault`, which must start as {0}. */
bool constraint_holds(const constraint *c, setting_id setting, constraint_fault *fault);
