/* The arithmetic of casts to 16 bits, on unsigned integers or on vectors of them. */
#pragma once

#include <float.h>
#include <stdint.h>

/* Keeps 13 significant bits of doubles, and sets the last if any after it was set. That is two bits
 * more than f16 has, so a number stays on its side of every tie. A float holds it, unless it is so
 * large or small that even bf16 overflows or rounds it to zero. */
#define PAST_13_BITS (((uint64_t)1 << (DBL_MANT_DIG - 13)) - 1)
#define SHORTENED(bits) (((bits) | (((bits)&PAST_13_BITS) + PAST_13_BITS)) & ~PAST_13_BITS)

/* Rounds floats that are not NaN to bf16, which is then their top half. */
#define ROUNDED_AT_BF16(bits) ((bits) + 0x7fff + ((bits) >> 16 & 1))
