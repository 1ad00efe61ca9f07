#include "expr/whole.h"

#include <float.h>
#include <math.h>

__extension__ typedef unsigned __int128 two_limbs;

static int bit_length(const elt_whole *a) {
    for (int i = ELT_WHOLE_LIMBS; i-- > 0;)
        if (a->limbs[i])
            return 64 * (i + 1) - __builtin_clzll(a->limbs[i]);
    return 0;
}

/* Gives a magnitude its sign, and notes whether it is out of range. */
static elt_whole finished(elt_whole c, bool is_negative, bool was_too_large) {
    const int length = bit_length(&c);
    c.is_negative = is_negative && length > 0;
    c.is_too_large = was_too_large || length > ELT_WHOLE_BITS;
    return c;
}

elt_whole elt_whole_of(uint64_t magnitude, bool is_negative) {
    return (elt_whole){{magnitude}, is_negative && magnitude, false};
}

elt_whole elt_whole_negated(elt_whole a) { return finished(a, !a.is_negative, a.is_too_large); }

/* ---- Sums ---- */

static int compare_magnitudes(const elt_whole *a, const elt_whole *b) {
    for (int i = ELT_WHOLE_LIMBS; i-- > 0;)
        if (a->limbs[i] != b->limbs[i])
            return a->limbs[i] > b->limbs[i] ? 1 : -1;
    return 0;
}

int elt_whole_compare(const elt_whole *a, const elt_whole *b) {
    const int order = a->is_negative == b->is_negative ? compare_magnitudes(a, b) : 1;
    return a->is_negative ? -order : order;
}

/* To subtract is to add the complement and 1. */
static void add_magnitude(elt_whole *to, const elt_whole *b, bool subtracts) {
    two_limbs carry = subtracts;
    for (int i = 0; i < ELT_WHOLE_LIMBS; i++, carry >>= 64) {
        carry += (two_limbs)to->limbs[i] + (subtracts ? ~b->limbs[i] : b->limbs[i]);
        to->limbs[i] = (uint64_t)carry;
    }
}

elt_whole elt_whole_sum(const elt_whole *a, const elt_whole *b) {
    const bool a_leads = compare_magnitudes(a, b) >= 0;
    elt_whole c = a_leads ? *a : *b;
    add_magnitude(&c, a_leads ? b : a, a->is_negative != b->is_negative);
    return finished(c, c.is_negative, a->is_too_large || b->is_too_large);
}

/* ---- Products ---- */

elt_whole elt_whole_product(const elt_whole *a, const elt_whole *b) {
    elt_whole c = {.is_negative = false};
    for (int i = 0; i < ELT_WHOLE_LIMBS; i++) {
        two_limbs carry = 0;
        for (int k = 0; a->limbs[i] && i + k < ELT_WHOLE_LIMBS; k++, carry >>= 64) {
            carry += (two_limbs)a->limbs[i] * b->limbs[k] + c.limbs[i + k];
            c.limbs[i + k] = (uint64_t)carry;
        }
    }
    const bool overflows = bit_length(a) + bit_length(b) > 64 * ELT_WHOLE_LIMBS;
    return finished(c, a->is_negative != b->is_negative,
                    overflows || a->is_too_large || b->is_too_large);
}

elt_whole elt_whole_power(const elt_whole *base, const elt_whole *not_negative) {
    elt_whole c = elt_whole_of(1, false);
    for (int bit = bit_length(not_negative); bit-- > 0 && !c.is_too_large;) {
        c = elt_whole_product(&c, &c);
        if (not_negative->limbs[bit / 64] >> bit % 64 & 1)
            c = elt_whole_product(&c, base);
    }
    return c;
}

/* A negative count shifts by nothing. */
static elt_whole shifted_left(const elt_whole *a, int bits) {
    if (bits <= 0)
        return *a;
    elt_whole factor = {.is_negative = false};
    factor.limbs[bits / 64] = (uint64_t)1 << bits % 64;
    return elt_whole_product(&factor, a);
}

/* ---- Other types ---- */

elt_whole elt_whole_of_double(double x) {
    const int low_bits = fabs(x) < 0x1p64 ? 0 : ilogb(x) - 63;
    const elt_whole high = elt_whole_of((uint64_t)ldexp(fabs(x), -low_bits), x < 0);
    return shifted_left(&high, low_bits);
}

static double signed_low_limb(const elt_whole *a) {
    return a->is_negative ? -(double)a->limbs[0] : (double)a->limbs[0];
}

/* Long division finds 64 bits, of which the last also says whether anything remains. A long double
 * holds them all, so only the conversion to double rounds. */
double elt_whole_ratio(const elt_whole *a, const elt_whole *b) {
    const int above = bit_length(a), below = bit_length(b);
    if ((above <= DBL_MANT_DIG && below <= DBL_MANT_DIG) || (below == 1 && above <= 64))
        return signed_low_limb(a) / signed_low_limb(b);
    if (below == 0)
        return a->is_negative ? -INFINITY : INFINITY;
    elt_whole rest = shifted_left(a, below - above);
    const elt_whole divisor = shifted_left(b, above - below);
    uint64_t quotient = 0;
    for (int i = 0; i < 64; i++) {
        const bool fits = compare_magnitudes(&rest, &divisor) >= 0;
        quotient = quotient << 1 | fits;
        if (fits)
            add_magnitude(&rest, &divisor, true);
        add_magnitude(&rest, &rest, false);
    }
    const double magnitude = (double)ldexpl(quotient | (bit_length(&rest) > 0), above - below - 63);
    return a->is_negative == b->is_negative ? magnitude : -magnitude;
}

double elt_whole_to_double(const elt_whole *a) {
    static const elt_whole one = {.limbs = {1}};
    return elt_whole_ratio(a, &one);
}

bool elt_whole_to_i64(const elt_whole *a, int64_t *result) {
    *result = (int64_t)(a->is_negative ? -a->limbs[0] : a->limbs[0]);
    return bit_length(a) <= 64 && (*result < 0) == a->is_negative;
}
