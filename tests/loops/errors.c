/* Built without elemtune-loops' flags, and linked with it: each call must report what libm's does.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>

#include "mvec/functions.h"

static const double inputs[] = {0,    -0.0,    0.5,      1,        -1,        2,  -2.5,
                                1000, -1000.5, 0x1p-100, INFINITY, -INFINITY, NAN};
enum { COUNT = sizeof inputs / sizeof *inputs };
static int wrong;

static int error_flags(void) { return fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW); }

#define CALL_MAP(f) f(a)
#define CALL_BINARY(f) f(a, b)
#define CALL_PAIR(f) f(a, &a, &b)

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type */
#define DEFINE_CHECK(name, real, form)                                                           \
    static void check_##name(double first, double second) {                                      \
        __typeof__(name) *const volatile functions[] = {dlsym(RTLD_NEXT, #name), name};          \
        int number[2], flags[2];                                                                 \
        for (int k = 0; k < 2; k++) {                                                            \
            __attribute__((unused)) real a = (real)first, b = (real)second;                      \
            errno = 0;                                                                           \
            feclearexcept(FE_ALL_EXCEPT);                                                        \
            CALL_##form(functions[k]);                                                           \
            number[k] = errno, flags[k] = error_flags();                                         \
        }                                                                                        \
        if (functions[0] == functions[1] || number[0] != number[1] || flags[0] & ~flags[1])      \
            wrong += printf(#name "(%g, %g): errno %d for %d, flags %x for %x\n", first, second, \
                            number[1], number[0], flags[1], flags[0]);                           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define DEFINE_CHECKS(OP, name, form, ...) \
    DEFINE_CHECK(name##f, float, form) DEFINE_CHECK(name, double, form)
VECTOR_FUNCTIONS(DEFINE_CHECKS)

#define CHECK(OP, name, ...) check_##name##f(a, b), check_##name(a, b);

int main(void) {
    for (int i = 0; i < COUNT * COUNT; i++) {
        const double a = inputs[i / COUNT], b = inputs[i % COUNT];
        VECTOR_FUNCTIONS(CHECK)
    }
    return wrong != 0;
}
