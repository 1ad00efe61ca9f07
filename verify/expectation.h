/* What the accuracy contract demands of one result, and how far a result is from it. */
#pragma once

#include "verify/subject.h"

typedef enum {
    WITHIN_BOUND,
    NEAREST,       /* a special case of Annex F or G */
    SAME_CLASS,    /* zero, infinite or NaN, as Annex G asks of special products and quotients */
    ANY_NON_FINITE /* where the order of the steps decides between an infinity and NaN */
} demand;

typedef enum {
    STRICT,   /* the sign counts, and an exact zero or infinity must be met */
    ANY_SIGN, /* except for the sign of a zero or an infinity */
    LOOSE     /* only the distance counts */
} strictness;

typedef struct {
    long double value, ulp;
    strictness strictness;
} expected_part;

typedef struct {
    expected_part parts[2];
    demand demand;
} expectation;

/* `value` is the op's at `x`. An estimate that lies just past a power of two could belong below it,
 * so unless it is `exact` it gets the smaller ULP, and errors can only be overstated. */
void expect(const subject *s, const operands *x, elt_wide value, bool exact, expectation *e);

/* In ULPs, for the worse part. It is infinite for a wrong special value or sign, and over 0.5
 * unless the result is correctly rounded, with ties to even. */
double error_in_ulps(const subject *s, const expectation *e, elt_wide result);
