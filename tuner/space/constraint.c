/* The value of a constraint. What C leaves undefined is a fault here. */
#include "tuner/space/constraint.h"

static const char overflow[] = "the result does not fit in 64 bits";

/* These give the cause of a fault, or NULL. */
static const char *divide(constraint_term_kind kind, int64_t a, int64_t b, int64_t *result) {
    if (!b)
        return "division by zero";
    if (a == INT64_MIN && b == -1)
        return overflow;
    *result = kind == TERM_DIVIDE ? a / b : a % b;
    return NULL;
}

static const char *shift(constraint_term_kind kind, int64_t a, int64_t b, int64_t *result) {
    if (b < 0 || b > 63)
        return "a shift must be by 0 to 63 bits";
    if (kind == TERM_SHIFT_LEFT)
        return __builtin_mul_overflow(a, UINT64_C(1) << b, result) ? overflow : NULL;
    *result = a >> b;
    return NULL;
}

static int64_t combine(constraint_term_kind kind, int64_t a, int64_t b, const char **cause) {
    int64_t result = 0;
    switch (kind) {
    case TERM_BIT_OR:
        return a | b;
    case TERM_BIT_XOR:
        return a ^ b;
    case TERM_BIT_AND:
        return a & b;
    case TERM_EQUAL:
        return a == b;
    case TERM_UNEQUAL:
        return a != b;
    case TERM_LESS:
        return a < b;
    case TERM_AT_MOST:
        return a <= b;
    case TERM_GREATER:
        return a > b;
    case TERM_AT_LEAST:
        return a >= b;
    case TERM_ADD:
        *cause = __builtin_add_overflow(a, b, &result) ? overflow : NULL;
        return result;
    case TERM_SUBTRACT:
        *cause = __builtin_sub_overflow(a, b, &result) ? overflow : NULL;
        return result;
    case TERM_MULTIPLY:
        *cause = __builtin_mul_overflow(a, b, &result) ? overflow : NULL;
        return result;
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        *cause = divide(kind, a, b, &result);
        return result;
    default:
        *cause = shift(kind, a, b, &result);
        return result;
    }
}

static int64_t evaluate(const constraint_term *t, setting_id setting, constraint_fault *fault) {
    if (t->kind == TERM_NUMBER)
        return t->number;
    if (t->kind == TERM_KNOB)
        return t->knob->integers[knob_position(t->knob, setting)];
    if (t->kind == TERM_POSITION)
        return (int64_t)knob_position(t->knob, setting);

    const int64_t first = evaluate(t->operands[0], setting, fault);
    if (t->kind == TERM_CHOICE)
        return evaluate(t->operands[first ? 1 : 2], setting, fault);
    if (t->kind == TERM_OR)
        return first || evaluate(t->operands[1], setting, fault);
    if (t->kind == TERM_AND)
        return first && evaluate(t->operands[1], setting, fault);

    const char *cause = NULL;
    const int64_t result =
        combine(t->kind, first, evaluate(t->operands[1], setting, fault), &cause);
    if (cause && !fault->cause)
        *fault = (constraint_fault){cause, t->column};
    return result;
}

bool constraint_holds(const constraint *c, setting_id setting, constraint_fault *fault) {
    return evaluate(c->root, setting, fault) != 0;
}
