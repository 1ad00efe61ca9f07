/* What each instruction computes. Floats are worked on as doubles: for a sum, product, quotient or
 * root, rounding that to f32 gives what rounding once would. */
#include <stdlib.h>

#include "narrow.h"
#include "program.h"

uint64_t as_type(uint64_t bits, value_type type) {
    const int spare = 64 - type.bits * (1 + type.is_pair);
    return type.kind == SIGNED ? (uint64_t)((int64_t)(bits << spare) >> spare)
                               : bits << spare >> spare;
}

static bool is_float(value_type type) { return type.kind == FLOAT || type.kind == BFLOAT; }

static double decoded(uint64_t bits, value_type type) {
    if (type.bits == 32)
        return float_of_bits((uint32_t)bits);
    if (type.bits == 16)
        return type.kind == BFLOAT ? bf16_to_float((elt_bf16)bits) : f16_to_float((elt_f16)bits);
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Below f64 a GPU has only one NaN, with all bits set but the sign. */
static uint64_t encoded(double x, value_type type) {
    if (type.bits == 32)
        return isnan(x) ? INT32_MAX : bits_of_float((float)x);
    if (type.bits == 16)
        return isnan(x) ? INT16_MAX : type.kind == BFLOAT ? round_to_bf16(x) : round_to_f16(x);
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static _Noreturn void unknown(const instruction *i) {
#define X(name) #name,
    give_up("this form of %s is unknown", (const char *[]){OPCODES(X)}[i->code]);
#undef X
}

/* The ISA bounds the error of an estimate, but does not fix it. EMULATED_ESTIMATE_ERROR says how
 * many places to move the nearest float by. Subnormal estimates are flushed. */
static double estimate(double exact) {
    static const char *places;
    if (!places && !(places = getenv("EMULATED_ESTIMATE_ERROR")))
        places = "0";
    const float nearest = (float)exact;
    if (!isnormal(nearest))
        return isfinite(nearest) ? copysign(0, exact) : exact;
    return float_of_bits(bits_of_float(nearest) + (uint32_t)strtol(places, NULL, 10));
}

static double flushed(double x) { return fabs(x) < 0x1p-126 ? copysign(0, x) : x; }

/* Unlike fmin, it passes over a signalling NaN too. */
static double least(const instruction *i, double a, double b) {
    if (has(i, PTX_NaN) && isunordered(a, b))
        return NAN;
    return a < b || isnan(b) || (a == b && signbit(a)) ? a : b;
}

/* clang-format off */
static double on_floats(const instruction *i, double a, double b, double c) {
    switch (i->code) {
    case PTX_abs:      return fabs(a);
    case PTX_add:      return a + b;
    case PTX_copysign: return copysign(b, a);
    case PTX_div:      return has(i, PTX_rn) ? a / b : (unknown(i), 0);
    case PTX_fma:      return i->type.bits == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case PTX_max:      return -least(i, -a, -b);
    case PTX_min:      return least(i, a, b);
    case PTX_mul:      return a * b;
    case PTX_neg:      return -a;
    case PTX_rcp:      return has(i, PTX_rn) ? 1 / a : estimate(1 / flushed(a));
    case PTX_rsqrt:    return estimate(1 / sqrt(flushed(a)));
    case PTX_sqrt:     return has(i, PTX_rn) ? sqrt(a) : (unknown(i), 0);
    case PTX_sub:      return a - b;
    default:           unknown(i);
    }
}
/* clang-format on */

static int outcome(uint64_t a, uint64_t b, value_type type) {
    if (is_float(type)) {
        const double x = decoded(a, type), y = decoded(b, type);
        return x < y ? LESS : x > y ? GREATER : x == y ? EQUAL : UNORDERED;
    }
    const bool is_less = type.kind == SIGNED ? (int64_t)a < (int64_t)b : a < b;
    return is_less ? LESS : a == b ? EQUAL : GREATER;
}

/* All ones where the comparison holds: in the whole result, or in each half of a pair. */
static uint64_t mask_of_comparison(const instruction *i, uint64_t a, uint64_t b) {
    const value_type type = i->source_type;
    const uint64_t low = outcome(a, b, type) & i->comparison ? UINT64_MAX : 0;
    if (!type.is_pair)
        return low;
    return (low & 0xffff) | (outcome(a >> 16, b >> 16, type) & i->comparison ? 0xffff0000 : 0);
}

static uint64_t converted(const instruction *i, uint64_t a, uint64_t b) {
    const value_type to = i->type, from = i->source_type;
    if (!is_float(from) && !is_float(to))
        return as_type(a, to);
    if (!is_float(from)) {
        const long double exact = from.kind == SIGNED ? (long double)(int64_t)a : (long double)a;
        return encoded(to.bits == 32 ? (float)exact : (double)exact, to);
    }
    if (!is_float(to))
        unknown(i);
    const double x = decoded(a, from);
    if (to.is_pair)
        return encoded(x, to) << 16 | encoded(decoded(b, from), to);
    return encoded(has(i, PTX_rni)   ? rint(x)
                   : has(i, PTX_rmi) ? floor(x)
                   : has(i, PTX_rpi) ? ceil(x)
                   : has(i, PTX_rzi) ? trunc(x)
                                     : x,
                   to);
}

static uint64_t shifted_left(uint64_t a, uint32_t places) { return places < 64 ? a << places : 0; }

static uint64_t shifted_right(uint64_t a, uint32_t places, value_type type) {
    if (type.kind == SIGNED)
        return (uint64_t)((int64_t)a >> (places < 64 ? places : 63));
    return places < 64 ? a >> places : 0;
}

static uint64_t extracted(uint64_t a, uint8_t position, uint8_t length, value_type type) {
    const value_type field = {type.kind, length < 64 ? length : 64, false};
    return length ? as_type(shifted_right(a, position, type), field) : 0;
}

static uint64_t inserted(uint64_t field, uint64_t into, uint8_t position, uint8_t length) {
    const uint64_t mask = shifted_left(shifted_left(1, length) - 1, position);
    return (into & ~mask) | (shifted_left(field, position) & mask);
}

/* Each four bits of `choices` pick a byte, or with their highest only that byte's sign. */
static uint64_t permuted(uint64_t bytes, uint64_t choices) {
    uint64_t result = 0;
    for (int k = 0; k < 4; k++, choices >>= 4) {
        const uint64_t byte = bytes >> 8 * (choices & 7) & 0xff;
        result |= (choices & 8 ? (byte >> 7) * 0xff : byte) << 8 * k;
    }
    return result;
}

static __int128 widened(uint64_t a, value_type type) {
    return type.kind == SIGNED ? (__int128)(int64_t)a : (__int128)a;
}

static uint64_t product(const instruction *i, uint64_t a, uint64_t b) {
    const unsigned __int128 x = widened(a, i->type), y = widened(b, i->type);
    return has(i, PTX_hi) ? (uint64_t)(x * y >> i->type.bits) : a * b;
}

static uint64_t quotient(uint64_t a, uint64_t b, value_type type) {
    if (b == 0)
        give_up("an integer is divided by 0");
    return (uint64_t)(widened(a, type) / widened(b, type));
}

static uint64_t source(const instruction *i, int k) {
    return k < i->count ? i->operands[k]->value : 0;
}

/* clang-format off */
uint64_t compute(const instruction *i) {
    const value_type type = i->source_type;
    const uint64_t a = as_type(source(i, 1), type), b = as_type(source(i, 2), type);
    const uint64_t c = source(i, 3);
    switch (i->code) {
    case PTX_cvt:  return converted(i, a, b);
    case PTX_cvta: return a;
    case PTX_selp: return c & 1 ? a : b;
    case PTX_set:  return is_float(i->type) ? (unknown(i), 0) : mask_of_comparison(i, a, b);
    case PTX_setp: return mask_of_comparison(i, a, b);
    default:       break;
    }
    if (is_float(type) && type.bits > 16)
        return encoded(on_floats(i, decoded(a, type), decoded(b, type), decoded(c, type)), type);
    if (is_float(type))
        unknown(i);
    switch (i->code) {
    case PTX_abs:  return (int64_t)a < 0 ? -a : a;
    case PTX_add:  return a + b;
    case PTX_and:  return a & b;
    case PTX_bfe:  return extracted(a, (uint8_t)b, (uint8_t)c, type);
    case PTX_bfi:  return inserted(a, b, (uint8_t)c, (uint8_t)source(i, 4));
    case PTX_div:  return quotient(a, b, type);
    case PTX_mad:  return product(i, a, b) + c;
    case PTX_max:  return outcome(a, b, type) == LESS ? b : a;
    case PTX_min:  return outcome(a, b, type) == LESS ? a : b;
    case PTX_mul:  return product(i, a, b);
    case PTX_neg:  return -a;
    case PTX_not:  return ~a;
    case PTX_or:   return a | b;
    case PTX_prmt: return permuted(b << 32 | a, c);
    case PTX_rem:  return a - b * quotient(a, b, type);
    case PTX_shl:  return shifted_left(a, (uint32_t)source(i, 2));
    case PTX_shr:  return shifted_right(a, (uint32_t)source(i, 2), type);
    case PTX_sub:  return a - b;
    case PTX_xor:  return a ^ b;
    default:       unknown(i);
    }
}
/* clang-format on */
