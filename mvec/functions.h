/* The functions of glibc's libmvec, and the code that serves them on lanes. */
#pragma once

#include <stddef.h>

typedef enum { NO_LANE, TINY_INPUT, TINY_RESULT, HUGE_INPUT, RARE_INPUT } fragility;

/* clang-format off */

/* CMakeLists.txt reads these rows too.
 *
 *   form        as in elemtune/ops.h
 *   fragile     the lanes that a mode which flushes subnormal numbers would get wrong (see emit.h)
 *   x86, arm    the release of glibc that brought the function, which is its symbols' version
 */
#define VECTOR_FUNCTIONS(X) \
/*    op      name    form    fragile      x86   arm */ \
    X(ACOS,   acos,   MAP,    NO_LANE,     2.35, 2.39) \
    X(ACOSH,  acosh,  MAP,    HUGE_INPUT,  2.35, 2.40) \
    X(ASIN,   asin,   MAP,    NO_LANE,     2.35, 2.39) \
    X(ASINH,  asinh,  MAP,    HUGE_INPUT,  2.35, 2.40) \
    X(ATAN,   atan,   MAP,    NO_LANE,     2.35, 2.39) \
    X(ATAN2,  atan2,  BINARY, TINY_RESULT, 2.35, 2.39) \
    X(ATANH,  atanh,  MAP,    NO_LANE,     2.35, 2.40) \
    X(CBRT,   cbrt,   MAP,    NO_LANE,     2.35, 2.40) \
    X(COS,    cos,    MAP,    NO_LANE,     2.22, 2.38) \
    X(COSH,   cosh,   MAP,    NO_LANE,     2.35, 2.40) \
    X(ERF,    erf,    MAP,    TINY_INPUT,  2.35, 2.40) \
    X(ERFC,   erfc,   MAP,    NO_LANE,     2.35, 2.40) \
    X(EXP,    exp,    MAP,    NO_LANE,     2.22, 2.38) \
    X(EXP10,  exp10,  MAP,    NO_LANE,     2.35, 2.39) \
    X(EXP2,   exp2,   MAP,    NO_LANE,     2.35, 2.39) \
    X(EXPM1,  expm1,  MAP,    NO_LANE,     2.35, 2.39) \
    X(HYPOT,  hypot,  BINARY, NO_LANE,     2.35, 2.40) \
    X(LOG,    log,    MAP,    NO_LANE,     2.22, 2.38) \
    X(LOG10,  log10,  MAP,    NO_LANE,     2.35, 2.39) \
    X(LOG1P,  log1p,  MAP,    HUGE_INPUT,  2.35, 2.39) \
    X(LOG2,   log2,   MAP,    NO_LANE,     2.35, 2.39) \
    X(POW,    pow,    BINARY, RARE_INPUT,  2.22, 2.40) \
    X(SIN,    sin,    MAP,    NO_LANE,     2.22, 2.38) \
    X(SINCOS, sincos, PAIR,   NO_LANE,     2.22, none) \
    X(SINH,   sinh,   MAP,    NO_LANE,     2.35, 2.40) \
    X(TAN,    tan,    MAP,    TINY_INPUT,  2.35, 2.39) \
    X(TANH,   tanh,   MAP,    TINY_INPUT,  2.35, 2.40)

/* clang-format on */

#define FUNCTION_ID(OP, ...) VECTOR_##OP,
enum { VECTOR_FUNCTIONS(FUNCTION_ID) VECTOR_FUNCTION_COUNT };

#ifdef __aarch64__
#define VECTOR_CALL \
    __attribute__((aarch64_vector_pcs)) /* it keeps more of the caller's registers */
#else
#define VECTOR_CALL
#endif

/* A register, whatever its elements are. */
#define REGISTER_OF(bytes) float __attribute__((vector_size(bytes)))

/* All functions have one signature. One with a single input ignores `b`, and only sincos writes a
 * register to `second`. */
#define ON_REGISTERS(type, name) VECTOR_CALL type name(type a, type b, void *second)

/* Such a function on an ISA's whole registers. Both members are NULL where it is not built. */
typedef struct {
    void (*code)(void);
    const char *algorithm;
} elt_lane_function;

/* What serves where no lanes do, on the elements in `bytes` bytes. The results replace `a`. */
typedef void elt_libm_function(size_t bytes, void *a, const void *b, void *second);
