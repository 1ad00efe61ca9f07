/* libm's own symbols under elemtune-loops, for the elements that a loop takes one at a time.
 *
 * They are hidden, so other libraries in the process keep libm's, and weak, so that a program may
 * have a `log` of its own. They also serve objects that were built without -fno-math-errno, so they
 * report errors as libm does. */
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdbool.h>

#include "mvec/classes.h"

/* The linker is asked for this. So it takes the symbols even if libm came first on its line. */
extern const char elt_loops_128, elt_loops_256, elt_loops_512;
const char *const elt_loops[] = {
    &elt_loops_128,
#ifdef __x86_64__
    &elt_loops_256,
    &elt_loops_512,
#endif
};

static void signal_error(int number, int flags) {
    feraiseexcept(flags);
    errno = number;
}

/* For a result `y` that is zero, infinite or NaN. With one input, `b` is `a`. */
static __attribute__((noinline, cold)) double reported(int function, double a, double b, double y) {
    if (isnan(y) && !isnan(a) && !isnan(b))
        signal_error(EDOM, FE_INVALID);
    if (!isfinite(a) || !isfinite(b))
        return y;
    const bool is_pole = a == 0 || function == VECTOR_ATANH || function == VECTOR_LOG1P;
    if (isinf(y))
        signal_error(ERANGE, is_pole ? FE_DIVBYZERO : FE_OVERFLOW | FE_INEXACT);
    if (y == 0 && a != 0 && a != 1) /* the exact zeros are all at 0 or 1 */
        signal_error(ERANGE, FE_UNDERFLOW | FE_INEXACT);
    return y;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these are types and declarations */
#define DEFINE_CALL(real, dtype)                                                      \
    static inline real call_##real(int function, real a, real b, real *second) {      \
        const real y = elt_call_##real(a, b, second, &TIER.dtype[function]);          \
        return y != 0 && isfinite(y) ? y : (real)reported(function, a, b, (double)y); \
    }
DEFINE_CALL(float, f32)
DEFINE_CALL(double, f64)

#define SYMBOL(result, symbol, parameters)              \
    __attribute__((weak, visibility("hidden")))         \
    result symbol_##symbol parameters __asm__(#symbol); \
    result symbol_##symbol parameters

#define DEFINE_MAP(symbol, real, OP) \
    SYMBOL(real, symbol, (real x)) { return call_##real(VECTOR_##OP, x, x, NULL); }
#define DEFINE_BINARY(symbol, real, OP) \
    SYMBOL(real, symbol, (real a, real b)) { return call_##real(VECTOR_##OP, a, b, NULL); }
#define DEFINE_PAIR(symbol, real, OP)                                                       \
    SYMBOL(void, symbol, (real x, real * sine, real * cosine)) {                            \
        _Alignas(WIDEST_REGISTER_BYTES) real cosines[WIDEST_REGISTER_BYTES / sizeof(real)]; \
        *sine = call_##real(VECTOR_##OP, x, x, cosines);                                    \
        *cosine = cosines[0];                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEFINE_SCALARS(OP, name, form, ...) \
    DEFINE_##form(name##f, float, OP) DEFINE_##form(name, double, OP)
VECTOR_FUNCTIONS(DEFINE_SCALARS)
