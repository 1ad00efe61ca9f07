/* Whole numbers of any size that a float can hold, exactly. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ELT_WHOLE_BITS = 1024, ELT_WHOLE_LIMBS = ELT_WHOLE_BITS / 64 + 1 };

typedef struct {
    uint64_t limbs[ELT_WHOLE_LIMBS]; /* of the magnitude, the lowest first */
    bool is_negative;                /* never zero */
    bool is_too_large;               /* it, or one that it was made of, passed ELT_WHOLE_BITS */
} elt_whole;

elt_whole elt_whole_of(uint64_t magnitude, bool is_negative);
elt_whole elt_whole_of_double(double x); /* which is finite and whole */

elt_whole elt_whole_negated(elt_whole a);
elt_whole elt_whole_sum(const elt_whole *a, const elt_whole *b);
elt_whole elt_whole_product(const elt_whole *a, const elt_whole *b);
elt_whole elt_whole_power(const elt_whole *base, const elt_whole *not_negative);

/* Negative, zero or positive, as a - b is. */
int elt_whole_compare(const elt_whole *a, const elt_whole *b);

/* These round once, to nearest. */
double elt_whole_ratio(const elt_whole *a, const elt_whole *b);
double elt_whole_to_double(const elt_whole *a);

/* False if it does not fit. */
bool elt_whole_to_i64(const elt_whole *a, int64_t *result);
