/* Exact values, from MPFR and MPC, or from the reference of a plugin's op. */
#pragma once

#include "verify/subject.h"

/* The op's value, rounded to odd: it lies on the same side of every double, and of every midpoint
 * between two, as the exact value. Parts far beyond the range of double are pulled in, keeping
 * their signs and their ratio. No input takes more than a few milliseconds. */
elt_wide oracle_value(const subject *s, const operands *x);

/* Which signs of zeros and infinities C's Annex G leaves open in a complex op's special cases. */
typedef enum {
    SIGNS_FIXED,
    SIGNS_OF_ACOS,
    SIGNS_OF_ASINH,
    SIGNS_OF_COS,
    SIGNS_OF_COSH,
    SIGNS_OF_EXP,
    SIGNS_OF_SIN,
    SIGNS_OF_SINH,
    SIGNS_OF_TAN,
    SIGNS_OF_TANH
} sign_rule;

/* An error counts in ULPs of the result, or of this if it is larger in magnitude. */
typedef enum { OF_RESULT, OF_FIRST_INPUT, OF_GREATER_INPUT } yardstick;

/* What a built-in op's contract says beyond its value and its bound. */
typedef struct {
    bool is_gradient; /* the first input multiplies a derivative at the second */
    bool by_class; /* of a special complex result, only whether it is 0, infinite or NaN counts */
    bool steep;    /* the scalar formula magnifies its roundings a thousand times */
    bool unsigned_zeros; /* a zero in its result may have either sign */
    sign_rule signs;
    yardstick ulps;
} conventions;

conventions conventions_of(const subject *s);

/* Frees what MPFR has cached for the calling thread. */
void oracle_leave_thread(void);
