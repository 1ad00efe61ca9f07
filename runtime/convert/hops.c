#include "runtime/convert/hops.h"

#include "runtime/base/wide_cpus.h"
#include "runtime/convert/avx512.h"
#include "runtime/convert/f16c.h"
#include "runtime/convert/shortening.h"
#include "variants/narrow.h"

#define FROM_LOOP(linkage, name)                                                          \
    FOR_WIDE_CPUS static                                                                  \
        __attribute__((flatten)) void name##_wide(size_t n, const void *from, void *to) { \
        name##_loop(n, from, to);                                                         \
    }                                                                                     \
    linkage void name(size_t n, const void *from, void *to) {                             \
        cpu_is_wide() ? name##_wide(n, from, to) : name##_loop(n, from, to);              \
    }

/* `expression` converts one element, x. */
#define CONVERSION(linkage, name, from_type, to_type, expression)                  \
    static inline void name##_loop(size_t n, const from_type *from, to_type *to) { \
        for (size_t i = 0; i < n; i++) {                                           \
            const from_type x = from[i];                                           \
            to[i] = expression;                                                    \
        }                                                                          \
    }                                                                              \
    FROM_LOOP(linkage, name)

/* AVX2 converts no 64-bit integers, but most fit in 32 bits. If one does not, all go again. */
#define LONG_CONVERSION(linkage, name, from_type, to_type, expression)                      \
    static inline void name##_loop(size_t n, const from_type *restrict from, to_type *to) { \
        const uint64_t bias = (from_type)-1 > 0 ? 0 : 1U << 31;                             \
        uint64_t seen = 0;                                                                  \
        for (size_t i = 0; i < n; i++) {                                                    \
            seen |= from[i] + bias;                                                         \
            to[i] = (to_type)(int32_t)from[i];                                              \
        }                                                                                   \
        if (seen > INT32_MAX + bias)                                                        \
            for (size_t i = 0; i < n; i++) {                                                \
                const from_type x = from[i];                                                \
                to[i] = expression;                                                         \
            }                                                                               \
    }                                                                                       \
    FROM_LOOP(linkage, name)

/* Unlike those of narrow.h, these three have no branches, so that loops over them vectorise. */
static inline uint32_t all_if(bool condition) { return -(uint32_t)condition; }

static inline elt_bf16 float_to_bf16(float x) {
    const uint32_t bits = bits_of_float(x);
    return (elt_bf16)((ROUNDED_AT_BF16(bits) | all_if(x != x)) >> 16);
}

/* The last place of 1/2 is that of a subnormal f16, so adding it rounds those. */
static inline elt_f16 float_to_f16(float x) {
    const uint32_t bits = bits_of_float(fabsf(x)), rebias = (127U - 15) << 23;
    const uint32_t subnormal = bits_of_float(fabsf(x) + 0.5f) - bits_of_float(0.5f);
    const uint32_t normal = (bits - rebias + 0xfff + (bits >> 13 & 1)) >> 13;
    const uint32_t is_subnormal = all_if((int32_t)bits < (int32_t)bits_of_float(0x1p-14f));
    const int32_t finite = (int32_t)((subnormal & is_subnormal) | (normal & ~is_subnormal));
    const uint32_t magnitude = (finite < 0x7c00 ? finite : 0x7c00) | (all_if(x != x) & 0x200);
    return (elt_f16)((bits_of_float(x) >> 16 & 0x8000) | magnitude);
}

/* Of the two floats around x, the one whose last bit is set. Rounding that to 22 bits or fewer
 * gives what rounding x would. */
static inline float rounded_to_odd(double x) {
    const float nearest = (float)x;
    const float excess =
        (float)((fabs((double)nearest) - fabs(x)) * 0x1p200); /* only its sign counts */
    return float_of_bits((bits_of_float(nearest) - (excess > 0)) | (fabsf(excess) > 0));
}

/* clang-format off */
CONVERSION(extern, elt_widen_bf16, elt_bf16, float, bf16_to_float(x))
CONVERSION(extern, elt_widen_f16, elt_f16, float, f16_to_float(x))
CONVERSION(extern, elt_narrow_bf16, float, elt_bf16, float_to_bf16(x))
CONVERSION(extern, elt_narrow_f16, float, elt_f16, float_to_f16(x))
CONVERSION(static, f32_to_f64, float, double, x)
CONVERSION(static, f64_to_f32, double, float, (float)x)
CONVERSION(static, f64_to_odd_f32, double, float, rounded_to_odd(x))
CONVERSION(static, f32_to_c64, float, elt_c64, ((elt_c64){x, 0}))
CONVERSION(static, f64_to_c128, double, elt_c128, ((elt_c128){x, 0}))

static void c64_to_c128(size_t n, const void *from, void *to) { f32_to_f64(2 * n, from, to); }
static void c128_to_c64(size_t n, const void *from, void *to) { f64_to_f32(2 * n, from, to); }
static void c128_to_odd_c64(size_t n, const void *from, void *to) { f64_to_odd_f32(2 * n, from, to); }

#define INTEGERS(X) \
    X(BOOL, uint8_t,  x != 0, CONVERSION) \
    X(I8,   int8_t,   x,      CONVERSION)      X(U8,  uint8_t,  x, CONVERSION) \
    X(I16,  int16_t,  x,      CONVERSION)      X(U16, uint16_t, x, CONVERSION) \
    X(I32,  int32_t,  x,      CONVERSION)      X(U32, uint32_t, x, CONVERSION) \
    X(I64,  int64_t,  x,      LONG_CONVERSION) X(U64, uint64_t, x, LONG_CONVERSION)

#define DEFINE_INTEGER(ID, type, value, TO_FLOAT) \
    TO_FLOAT(static, ID##_to_f32, type, float, (float)(value)) \
    TO_FLOAT(static, ID##_to_f64, type, double, (double)(value)) \
    CONVERSION(static, ID##_to_bits, type, uint64_t, (uint64_t)(value)) \
    CONVERSION(static, ID##_from_bits, uint64_t, type, (type)x)
INTEGERS(DEFINE_INTEGER)

#define LIST_INTEGER(ID, ...) [ELT_##ID] = {ID##_to_f32, ID##_to_f64, ID##_to_bits, ID##_from_bits},
static const struct {
    elt_convert to_f32, to_f64, to_bits, from_bits;
} integers[] = {INTEGERS(LIST_INTEGER)};
/* clang-format on */

static elt_hop portable_hop(elt_dtype from, const elt_dtype_def *source, elt_dtype to,
                            const elt_dtype_def *target) {
    if (from == target->compute)
        return (elt_hop){target->narrow, to};
    if (source->compute)
        return (elt_hop){source->widen, source->compute};

    const elt_dtype native = target->compute ? target->compute : to;
    const bool to_doubles = native == ELT_F64 || native == ELT_C128;
    const bool rounds_again = target->precision <= FLT_MANT_DIG - 2;
    switch (from) {
    case ELT_F32:
        return to_doubles ? (elt_hop){f32_to_f64, ELT_F64} : (elt_hop){f32_to_c64, ELT_C64};
    case ELT_F64:
        return to_doubles ? (elt_hop){f64_to_c128, ELT_C128}
                          : (elt_hop){rounds_again ? f64_to_odd_f32 : f64_to_f32, ELT_F32};
    case ELT_C64:
        return (elt_hop){c64_to_c128, ELT_C128};
    case ELT_C128:
        return (elt_hop){rounds_again ? c128_to_odd_c64 : c128_to_c64, ELT_C64};
    default:
        break;
    }
    if (target->kind == ELT_KIND_REAL || target->kind == ELT_KIND_COMPLEX)
        return to_doubles ? (elt_hop){integers[from].to_f64, ELT_F64}
                          : (elt_hop){integers[from].to_f32, ELT_F32};
    return from == ELT_U64 ? (elt_hop){integers[to].from_bits, to}
                           : (elt_hop){integers[from].to_bits, ELT_U64};
}

elt_hop elt_first_hop(elt_dtype from, const elt_dtype_def *source, elt_dtype to,
                      const elt_dtype_def *target) {
    const elt_hop widest = {elt_avx512_conversion(from, to), to};
    if (widest.convert && elt_isa_includes(elt_get_settings()->widest_isa, ELT_ISA_AVX512))
        return widest;
    const elt_hop portable = portable_hop(from, source, to, target);
    const elt_hop direct = {elt_f16c_conversion(from, to), to};
    const elt_hop quick =
        direct.convert ? direct
                       : (elt_hop){elt_f16c_conversion(from, portable.result), portable.result};
    return quick.convert && cpu_is_wide() ? quick : portable;
}
