/* The ufuncs whose loops can be taken, and what we know of NumPy's own loop for each. */
#pragma once

enum {
    /* Both loops round a real result correctly, so no bit shows which of them ran. */
    EXACT = 1 << 0,
    /* A real input that is not tiny raises no flag if it is below 1, or below 32. */
    SAFE_BELOW_1 = 1 << 1,
    SAFE_BELOW_32 = 1 << 2,
    /* On the way to a usual complex result, a power of e may overflow or underflow. */
    COMPLEX_BY_EXP = 1 << 3,
};

#define CANDIDATES(X)                               \
    X(add, ADD, EXACT)                              \
    X(subtract, SUBTRACT, EXACT)                    \
    X(multiply, MULTIPLY, EXACT)                    \
    X(divide, DIVIDE, EXACT)                        \
    X(square, SQUARE, EXACT)                        \
    X(reciprocal, RECIPROCAL, EXACT)                \
    X(sqrt, SQRT, EXACT)                            \
    X(cbrt, CBRT, SAFE_BELOW_32)                    \
    X(power, POW, 0)                                \
    X(hypot, HYPOT, 0)                              \
    X(exp, EXP, SAFE_BELOW_32)                      \
    X(exp2, EXP2, SAFE_BELOW_32 | COMPLEX_BY_EXP)   \
    X(expm1, EXPM1, SAFE_BELOW_32 | COMPLEX_BY_EXP) \
    X(log, LOG, 0)                                  \
    X(log2, LOG2, 0)                                \
    X(log10, LOG10, 0)                              \
    X(log1p, LOG1P, SAFE_BELOW_1)                   \
    X(logaddexp, LOGADDEXP, 0)                      \
    X(sin, SIN, SAFE_BELOW_32)                      \
    X(cos, COS, SAFE_BELOW_32)                      \
    X(tan, TAN, SAFE_BELOW_32 | COMPLEX_BY_EXP)     \
    X(arcsin, ASIN, SAFE_BELOW_1)                   \
    X(arccos, ACOS, SAFE_BELOW_1)                   \
    X(arctan, ATAN, SAFE_BELOW_32)                  \
    X(arctan2, ATAN2, 0)                            \
    X(sinh, SINH, SAFE_BELOW_32)                    \
    X(cosh, COSH, SAFE_BELOW_32)                    \
    X(tanh, TANH, SAFE_BELOW_32 | COMPLEX_BY_EXP)   \
    X(arcsinh, ASINH, SAFE_BELOW_32)                \
    X(arccosh, ACOSH, 0)                            \
    X(arctanh, ATANH, SAFE_BELOW_1)
