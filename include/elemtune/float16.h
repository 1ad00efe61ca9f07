/* Between numbers and the 16-bit floats, one at a time. The op cast converts whole arrays.
 * elemtune.h includes this file. */
#ifndef ELEMTUNE_FLOAT16_H
#define ELEMTUNE_FLOAT16_H

#include "elemtune.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Rounded once, to nearest with ties to even, whatever the rounding mode. These serve for floats
 * too, as a double holds every float. */
ELT_API elt_f16 elt_f16_from_double(double x);
ELT_API elt_bf16 elt_bf16_from_double(double x);

/* Exact. */
ELT_API float elt_f16_to_float(elt_f16 x);
ELT_API float elt_bf16_to_float(elt_bf16 x);

#ifdef __cplusplus
}
#endif

/* elt_f16 and elt_bf16 are integers that hold bits, so C would turn 1.5 into the bits 1, which mean
 * 6e-08. A macro therefore stands in front of each function that takes one by value, and rounds a
 * floating-point argument to the dtype. An integer might be a number or bits, so fill takes only an
 * elt_f16, an elt_bf16, 0, and what starts with 0x. */
#define elt_fill_f16(...) elt_fill_f16(ELT_FILL_ARGUMENTS(f16, __VA_ARGS__))
#define elt_fill_bf16(...) elt_fill_bf16(ELT_FILL_ARGUMENTS(bf16, __VA_ARGS__))
#define elt_f16_to_float(...) elt_f16_to_float(ELT_AS_16_BITS(f16, 1, __VA_ARGS__))
#define elt_bf16_to_float(...) elt_bf16_to_float(ELT_AS_16_BITS(bf16, 1, __VA_ARGS__))

/* ---- The rest is for those macros, and may change with any release ---- */

#define ELT_FILL_ARGUMENTS(dtype, n, value, ...) \
    n, ELT_AS_16_BITS(dtype, ELT_IS_WRITTEN_AS_BITS(value), value), __VA_ARGS__

#define ELT_IS_WRITTEN_AS_BITS(x)                                             \
    (__builtin_strcmp(#x, "0") == 0 || __builtin_strncmp(#x, "0x", 2) == 0 || \
     __builtin_strncmp(#x, "0X", 2) == 0)

#define ELT_AMBIGUOUS_INTEGER \
    "is this integer a number or bits? Convert it to double, or else to elt_f16 or elt_bf16"

#ifdef __cplusplus
extern "C++" {
template <bool> inline uint16_t elt_as_16_bits(uint16_t (*)(double), uint16_t bits) { return bits; }

/* The + unwraps a class such as elemtune::f16. */
template <bool integers_are_bits, class T>
inline uint16_t elt_as_16_bits(uint16_t (*from_double)(double), const T &x) {
    constexpr bool is_floating = static_cast<decltype(+x)>(1) / 2 > 0;
    static_assert(is_floating || integers_are_bits, ELT_AMBIGUOUS_INTEGER);
    return is_floating ? from_double(static_cast<double>(+x)) : static_cast<uint16_t>(+x);
}
}
#define ELT_AS_16_BITS(dtype, integers_are_bits, ...) \
    (elt_as_16_bits<(integers_are_bits)>(elt_##dtype##_from_double, __VA_ARGS__))
#else
static inline uint16_t elt_keep_bits(uint16_t bits) { return bits; }

#define ELT_IS_FLOATING(x) _Generic((x) + 0ULL, unsigned long long : 0, default : 1)
#define ELT_AS_16_BITS(dtype, integers_are_bits, ...)                                    \
    __extension__({                                                                      \
        _Static_assert(ELT_IS_FLOATING((__VA_ARGS__)) || (integers_are_bits) ||          \
                           _Generic((__VA_ARGS__), uint16_t : 1, default : 0),           \
                       ELT_AMBIGUOUS_INTEGER);                                           \
        __builtin_choose_expr(ELT_IS_FLOATING((__VA_ARGS__)), elt_##dtype##_from_double, \
                              elt_keep_bits)(__VA_ARGS__);                               \
    })
#endif

#endif
