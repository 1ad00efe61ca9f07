/* The classes of the vector ABI, and what serves a function in each on this CPU.
 *
 * A class is the type in which a caller passes its elements. One that is narrower than our
 * registers fills them with copies, so that the spare lanes are rare only if one that counts is
 * too. */
#pragma once

#include "mvec/functions.h"

/* clang-format off */

/* A row gives a class, its type and the ISA that serves it. The classes `float` and `double` are
 * libm's own calls, on one element. The suffix is the bits of the registers that callers have. */
#if defined(__x86_64__)
enum { ON_AVX2, ON_AVX512, VECTOR_ISA_COUNT };
#define CLASSES_128(NARROW, WHOLE)             \
    NARROW(float,  float,           ON_AVX2)   \
    NARROW(double, double,          ON_AVX2)   \
    NARROW(b,      REGISTER_OF(16), ON_AVX2)
#define CLASSES_256(NARROW, WHOLE)             \
    WHOLE(c,       REGISTER_OF(32), ON_AVX2)   \
    WHOLE(d,       REGISTER_OF(32), ON_AVX2)
#define CLASSES_512(NARROW, WHOLE)             \
    WHOLE(e,       REGISTER_OF(64), ON_AVX512)
#else
enum { ON_NEON, VECTOR_ISA_COUNT };
#define CLASSES_128(NARROW, WHOLE)           \
    NARROW(float,  float,           ON_NEON) \
    NARROW(double, double,          ON_NEON) \
    NARROW(half,   REGISTER_OF(8),  ON_NEON) \
    WHOLE(n,       REGISTER_OF(16), ON_NEON)
#define CLASSES_256(NARROW, WHOLE)
#define CLASSES_512(NARROW, WHOLE)
#endif

/* clang-format on */

/* One function, of one dtype and tier. */
typedef struct {
    elt_lane_function on[VECTOR_ISA_COUNT]; /* filled at start-up, for the ISAs of this CPU */
    elt_libm_function *const *by_libm;
} elt_vector_function;

typedef struct {
    elt_vector_function f32[VECTOR_FUNCTION_COUNT], f64[VECTOR_FUNCTION_COUNT];
} elt_vector_functions;

#pragma GCC visibility push(hidden)

/* The stand-in for libmvec has each ISA's default algorithms, and elemtune-loops the portable ones.
 * The build defines TIER as one of these two for the files that it compiles for each. */
extern elt_vector_functions elt_accurate_functions, elt_reproducible_functions;

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define CLASS_FUNCTION(class, name, ...)                            \
    __attribute__((__VA_ARGS__)) VECTOR_CALL class##_register name( \
        class##_register a, class##_register b, void *second, const elt_vector_function *f)

/* elt_call_CLASS is a test and a jump. `second` has room for one of our whole registers. */
#define DECLARE_CLASS(class, isa, on_lanes)                                \
    CLASS_FUNCTION(class, elt_##class##_by_libm, );                        \
    static inline CLASS_FUNCTION(class, elt_call_##class, always_inline) { \
        if (__builtin_expect(!f->on[isa].code, 0))                         \
            return elt_##class##_by_libm(a, b, second, f);                 \
        return on_lanes;                                                   \
    }
#define DECLARE_NARROW(class, type, isa)            \
    typedef type class##_register;                  \
    CLASS_FUNCTION(class, elt_##class##_widened, ); \
    DECLARE_CLASS(class, isa, elt_##class##_widened(a, b, second, f))
#define DECLARE_WHOLE(class, type, isa)                   \
    typedef type class##_register;                        \
    typedef ON_REGISTERS(class##_register, class##_code); \
    DECLARE_CLASS(class, isa, ((class##_code *)f->on[isa].code)(a, b, second))

/* Only a file that is compiled for a class's registers may pass them. With a `target` attribute
 * alone, Clang passes them in memory. */
CLASSES_128(DECLARE_NARROW, DECLARE_WHOLE)
#ifdef __AVX__
CLASSES_256(DECLARE_NARROW, DECLARE_WHOLE)
#endif
#ifdef __AVX512F__
CLASSES_512(DECLARE_NARROW, DECLARE_WHOLE)
#endif

/* Any file may call elt_map_CLASS, which calls that class on each register in `bytes` bytes. */
typedef void elt_class_map(const elt_vector_function *f, size_t bytes, const char *a, const char *b,
                           char *out, char *second);
#define DECLARE_MAP(class, ...) elt_class_map elt_map_##class;
CLASSES_128(DECLARE_MAP, DECLARE_MAP)
CLASSES_256(DECLARE_MAP, DECLARE_MAP)
CLASSES_512(DECLARE_MAP, DECLARE_MAP)
/* NOLINTEND(bugprone-macro-parentheses) */

#pragma GCC visibility pop

enum { WIDEST_REGISTER_BYTES = 64 };
