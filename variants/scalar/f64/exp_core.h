/* e^x to about 66 bits, for the ops that go on to cancel some of them. With x = k ln2 / 64 + r,
 *
 *     e^x = 2^(k/64) (1 + head + tail),
 *
 * where `head` is r rounded to a multiple of 2^-26, and `tail` is the rest of e^r, under 2^-16.
 * A table gives 2^(k/64) as hi (1 + lo), with 26 bits in hi. So hi (1 + head) is exact, and only
 * the small terms round. */
#pragma once

#include "scalar/f64/doubles.h"

#include "math/f64/generated/scalar_exp.h"

/* Under this the pair has too few bits to spare, and a few terms of a Taylor series suffice. */
#define EXP_TINY 0x1p-16

/* Past this, neither 1 nor e^-x counts beside e^x. */
#define EXP_DOMINANT 45.0

typedef struct {
    uint64_t k; /* only its low 18 bits count, in two's complement */
    double head;
    double even, odd; /* the tail's parts: cosh r - 1, and sinh r - head */
} exp_step;

DOUBLE_FN exp_step exp_step_to(double x) {
    const double shifted = x * EXP_STEPS_PER_UNIT + INTEGER_SHIFT, k = shifted - INTEGER_SHIFT;
    const double exact = x - k * EXP_STEP_HI, excess = k * EXP_STEP_LO;
    const double r = exact - excess, r2 = r * r;
    const double head = nearest_multiple(exact, 0x1p-26);
    return (exp_step){bits_of_double(shifted), head, r2 * POLYNOMIAL(r2, EXP_EVEN),
                      ((exact - head) - excess) + r2 * r * POLYNOMIAL(r2, EXP_ODD)};
}

/* The step to -x, from the step to x. */
DOUBLE_FN exp_step exp_opposite(exp_step step) {
    return (exp_step){-step.k, -step.head, step.even, -step.odd};
}

/* e^x / 2^halvings, which must be a normal number. */
DOUBLE_FN double_pair exp_pair(exp_step step, uint64_t halvings) {
    const double *row = EXP_ROWS + 2 * (step.k % (1 << EXP_ROW_BITS));
    const uint64_t exponent = (step.k >> EXP_ROW_BITS) - halvings;
    const double hi = double_of_bits(bits_of_double(row[0]) + (exponent << 52)), lo = row[1];
    const double line = 1 + step.head, tail = step.even + step.odd;
    return (double_pair){hi * line, hi * (tail + lo * (line + tail))};
}

/* e^x / 4, for a positive x or NaN. It stops growing at 711, where twice it already overflows. */
DOUBLE_FN double quarter_exp(double x) {
    return rounded(exp_pair(exp_step_to(at_most(711, x)), 2));
}
