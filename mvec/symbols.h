/* Gives each function its symbols, as the vector ABIs spell them: _ZGV, the class, N for "no mask",
 * the number of lanes, a v for each vector parameter, and libm's name.
 *
 * The includer defines ATTRIBUTES, and CALLER_BITS to choose the classes. */
#pragma once

#include <string.h>

#include "mvec/classes.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): these are types and declarations */
#define SYMBOL(result, symbol, parameters)                                                      \
    __attribute__((ATTRIBUTES)) VECTOR_CALL result symbol_##symbol parameters __asm__(#symbol); \
    VECTOR_CALL result symbol_##symbol parameters

#define CALL(class, dtype, OP, ...) elt_call_##class(__VA_ARGS__, &TIER.dtype[VECTOR_##OP])

#define DEFINE_MAP(symbol, class, dtype, OP)                 \
    SYMBOL(class##_register, symbol, (class##_register x)) { \
        return CALL(class, dtype, OP, x, x, NULL);           \
    }
#define DEFINE_BINARY(symbol, class, dtype, OP)                                  \
    SYMBOL(class##_register, symbol, (class##_register a, class##_register b)) { \
        return CALL(class, dtype, OP, a, b, NULL);                               \
    }

#define VECTOR_MAP(class, prefix, name, ...) DEFINE_MAP(_ZGV##prefix##v_##name, class, __VA_ARGS__)
#define VECTOR_BINARY(class, prefix, name, ...) \
    DEFINE_BINARY(_ZGV##prefix##vv_##name, class, __VA_ARGS__)
#define VECTOR_PAIR(...) /* see below */

typedef float f32;
typedef double f64;

/* Each lane has a pointer to its sine and one to its cosine. */
#define STORE_SINES_AND_COSINES(class, dtype, x, sines_at, cosines_at)                    \
    _Alignas(WIDEST_REGISTER_BYTES) dtype cosines[WIDEST_REGISTER_BYTES / sizeof(dtype)]; \
    dtype sines[sizeof x / sizeof(dtype)];                                                \
    x = CALL(class, dtype, SINCOS, x, x, cosines);                                        \
    memcpy(sines, &x, sizeof x);                                                          \
    _Pragma("GCC unroll 16") for (size_t i = 0; i < sizeof x / sizeof(dtype); i++) {      \
        *(sines_at)[i] = sines[i];                                                        \
        *(cosines_at)[i] = cosines[i];                                                    \
    }

#if defined(__x86_64__)
/* clang-format off */
/* The pointers of sincos fill `count` registers for the sines, and as many for the cosines. They are
 * integers, so in the class c, which has only AVX, they come in the registers of b. */
#define EACH_1(type, p) type p##0
#define EACH_2(type, p) EACH_1(type, p), type p##1
#define EACH_4(type, p) EACH_2(type, p), type p##2, type p##3

#define DEFINE_SINCOS(symbol, class, dtype, count, pointers)                                       \
    SYMBOL(void, symbol, (class##_register x, EACH_##count(pointers##_register, s),                \
                          EACH_##count(pointers##_register, c))) {                                 \
        const union {                                                                              \
            pointers##_register registers[count];                                                  \
            dtype *at[sizeof x / sizeof(dtype)];                                                   \
        } s = {{EACH_##count(, s)}}, c = {{EACH_##count(, c)}};                                    \
        STORE_SINES_AND_COSINES(class, dtype, x, s.at, c.at)                                       \
    }

#if CALLER_BITS == 128
#define DEFINE_SYMBOLS(OP, name, form, ...)  \
    VECTOR_##form(b, bN4,  name##f, f32, OP) \
    VECTOR_##form(b, bN2,  name,    f64, OP)
DEFINE_SINCOS(_ZGVbN4vvv_sincosf,  b, f32, 2, b)
DEFINE_SINCOS(_ZGVbN2vvv_sincos,   b, f64, 1, b)
#elif CALLER_BITS == 256
#define DEFINE_SYMBOLS(OP, name, form, ...)  \
    VECTOR_##form(c, cN8,  name##f, f32, OP) \
    VECTOR_##form(c, cN4,  name,    f64, OP) \
    VECTOR_##form(d, dN8,  name##f, f32, OP) \
    VECTOR_##form(d, dN4,  name,    f64, OP)
DEFINE_SINCOS(_ZGVcN8vvv_sincosf,  c, f32, 4, b)
DEFINE_SINCOS(_ZGVcN4vvv_sincos,   c, f64, 2, b)
DEFINE_SINCOS(_ZGVdN8vvv_sincosf,  d, f32, 2, d)
DEFINE_SINCOS(_ZGVdN4vvv_sincos,   d, f64, 1, d)
#else
#define DEFINE_SYMBOLS(OP, name, form, ...)  \
    VECTOR_##form(e, eN16, name##f, f32, OP) \
    VECTOR_##form(e, eN8,  name,    f64, OP)
DEFINE_SINCOS(_ZGVeN16vvv_sincosf, e, f32, 2, e)
DEFINE_SINCOS(_ZGVeN8vvv_sincos,   e, f64, 1, e)
#endif
#else
/* glibc has no sincos here. */
#define DEFINE_SYMBOLS(OP, name, form, ...)    \
    VECTOR_##form(half, nN2, name##f, f32, OP) \
    VECTOR_##form(n,    nN4, name##f, f32, OP) \
    VECTOR_##form(n,    nN2, name,    f64, OP)
/* clang-format on */
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

VECTOR_FUNCTIONS(DEFINE_SYMBOLS)
