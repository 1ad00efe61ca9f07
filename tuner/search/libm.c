#include "tuner/search/libm.h"

#include <tgmath.h>

/* clang-format off */
#define COMPLEX_TOO(X, ...) \
    X(EXP, exp(x), __VA_ARGS__) X(LOG, log(x), __VA_ARGS__) \
    X(SIN, sin(x), __VA_ARGS__) X(COS, cos(x), __VA_ARGS__) X(TAN, tan(x), __VA_ARGS__) \
    X(ASIN, asin(x), __VA_ARGS__) X(ACOS, acos(x), __VA_ARGS__) X(ATAN, atan(x), __VA_ARGS__) \
    X(SINH, sinh(x), __VA_ARGS__) X(COSH, cosh(x), __VA_ARGS__) X(TANH, tanh(x), __VA_ARGS__) \
    X(ASINH, asinh(x), __VA_ARGS__) X(ACOSH, acosh(x), __VA_ARGS__) X(ATANH, atanh(x), __VA_ARGS__)
#define REAL_ONLY(X, ...) \
    X(EXP2, exp2(x), __VA_ARGS__) X(EXPM1, expm1(x), __VA_ARGS__) X(CBRT, cbrt(x), __VA_ARGS__) \
    X(LOG2, log2(x), __VA_ARGS__) X(LOG10, log10(x), __VA_ARGS__) X(LOG1P, log1p(x), __VA_ARGS__) \
    X(ERF, erf(x), __VA_ARGS__) X(ERFC, erfc(x), __VA_ARGS__) X(POW, pow(x, y[i]), __VA_ARGS__) \
    X(ATAN2, atan2(x, y[i]), __VA_ARGS__) X(HYPOT, hypot(x, y[i]), __VA_ARGS__)
#define LOOPS(X) \
    COMPLEX_TOO(X, F32, float) REAL_ONLY(X, F32, float) COMPLEX_TOO(X, C64, float _Complex) \
    COMPLEX_TOO(X, F64, double) REAL_ONLY(X, F64, double) COMPLEX_TOO(X, C128, double _Complex)
/* clang-format on */

#define DEFINE_LOOP(OP, formula, DTYPE, type)                                                \
    static elt_status loop_##OP##_##DTYPE(size_t n, const void *a, const void *b, void *out, \
                                          const void *params, const elt_context *context) {  \
        const type *y = b;                                                                   \
        (void)y, (void)params, (void)context;                                                \
        for (size_t i = 0; i < n; i++) {                                                     \
            const type x = ((const type *)a)[i];                                             \
            ((type *)out)[i] = formula;                                                      \
        }                                                                                    \
        return ELT_OK;                                                                       \
    }
LOOPS(DEFINE_LOOP)

#define LIST_LOOP(OP, formula, DTYPE, type) \
    {.def = {                               \
         .op = ELT_OP_##OP, .dtype = ELT_##DTYPE, .name = "libm", .kernel = loop_##OP##_##DTYPE}},
static const elt_variant loops[] = {LOOPS(LIST_LOOP)};

const elt_variant *libm_loop(elt_op op, elt_dtype dtype) {
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++)
        if (loops[i].def.op == op && loops[i].def.dtype == dtype)
            return &loops[i];
    return NULL;
}
