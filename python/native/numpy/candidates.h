/* The ufuncs whose loops can be taken, and what we know of NumPy's own loop for each. */
#pragma once

enum {
    /* Both loops round a real result correctly, so no bit shows which of them ran. */
    EXACT = 1 << 0,
    /* On the way to a usual complex result, a power of e may overflow or underflow. */
    COMPLEX_BY_EXP = 1 << 1,

    /* Where a finite real input that is neither tiny nor zero has a usual result. */
    SAFE_ANYWHERE = 1 << 2,
    SAFE_WITHIN_1 = 2 << 2,
    SAFE_FOR_EXP = 3 << 2, /* within the power of 2 below which e^x and e^-x are normal */
    SAFE_ABOVE_0 = 4 << 2,
    SAFE_FROM_1 = 5 << 2,
    SAFE_ABOVE_MINUS_1 = 6 << 2,
    SAFE_BITS = 7 << 2,
};

#define CANDIDATES(X)                              \
    X(add, ADD, EXACT)                             \
    X(subtract, SUBTRACT, EXACT)                   \
    X(multiply, MULTIPLY, EXACT)                   \
    X(divide, DIVIDE, EXACT)                       \
    X(square, SQUARE, EXACT)                       \
    X(reciprocal, RECIPROCAL, EXACT)               \
    X(sqrt, SQRT, EXACT | SAFE_ABOVE_0)            \
    X(cbrt, CBRT, SAFE_ANYWHERE)                   \
    X(power, POW, 0)                               \
    X(hypot, HYPOT, 0)                             \
    X(exp, EXP, SAFE_FOR_EXP)                      \
    X(exp2, EXP2, SAFE_FOR_EXP | COMPLEX_BY_EXP)   \
    X(expm1, EXPM1, SAFE_FOR_EXP | COMPLEX_BY_EXP) \
    X(log, LOG, SAFE_ABOVE_0)                      \
    X(log2, LOG2, SAFE_ABOVE_0)                    \
    X(log10, LOG10, SAFE_ABOVE_0)                  \
    X(log1p, LOG1P, SAFE_ABOVE_MINUS_1)            \
    X(logaddexp, LOGADDEXP, 0)                     \
    X(sin, SIN, SAFE_ANYWHERE)                     \
    X(cos, COS, SAFE_ANYWHERE)                     \
    X(tan, TAN, SAFE_ANYWHERE | COMPLEX_BY_EXP)    \
    X(arcsin, ASIN, SAFE_WITHIN_1)                 \
    X(arccos, ACOS, SAFE_WITHIN_1)                 \
    X(arctan, ATAN, SAFE_ANYWHERE)                 \
    X(arctan2, ATAN2, 0)                           \
    X(sinh, SINH, SAFE_FOR_EXP)                    \
    X(cosh, COSH, SAFE_FOR_EXP)                    \
    X(tanh, TANH, SAFE_ANYWHERE | COMPLEX_BY_EXP)  \
    X(arcsinh, ASINH, SAFE_ANYWHERE)               \
    X(arccosh, ACOSH, SAFE_FROM_1)                 \
    X(arctanh, ATANH, SAFE_WITHIN_1)
