#pragma once

#include "mvec/functions.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type */
#define LOOP(name, real)                                                                     \
    void name(int n, const real *__restrict a, const real *__restrict b, real *__restrict y, \
              real *__restrict second)
/* NOLINTEND(bugprone-macro-parentheses) */

#define DECLARE_LOOPS(OP, name, ...) \
    LOOP(map_##name##f, float);      \
    LOOP(map_##name, double);
VECTOR_FUNCTIONS(DECLARE_LOOPS)
DECLARE_LOOPS(POW, root, pow(x, 0.5))

#ifdef __cplusplus
}
#endif
