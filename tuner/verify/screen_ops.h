/* Picks a formula by the op's id. Include it after one of the scalar kernels' headers of ops. */
#pragma once

#include "tuner/verify/screen.h"

#define CALL_MAP(f) f(a)
#define CALL_PART(f) f(a)
#define CALL_LIFT(f) f(a)
#define CALL_FILL(f) a
#define CALL_BINARY(f) f(a, b)
#define CALL_REPLACE(f) f(a, s->params)
#define CASE(ID, name, form, trait, ...) \
    IF_##trait(case ELT_OP_##ID : return CALL_##form(op_##name);)

static inline wide_complex estimate(const subject *s, number a, number b) {
    switch (s->op) {
        ELT_OPS(CASE)
    default:
        return NAN;
    }
}
