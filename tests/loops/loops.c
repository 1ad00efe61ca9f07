/* A user's loops, in C or C++, which know nothing of elemtune: map_NAME for each function. */
#include "loops.h"

#ifdef __cplusplus
#include <cmath>
using namespace std;
#define OF_FLOATS(name) name
static float exp10_of(float x) { return exp10f(x); }
static double exp10_of(double x) { return exp10(x); }
static void sincos_of(float x, float *s, float *c) { *s = sin(x), *c = cos(x); }
static void sincos_of(double x, double *s, double *c) { *s = sin(x), *c = cos(x); }
#define exp10 exp10_of
#define sincos sincos_of
#else
#include <math.h>
#define OF_FLOATS(name) name##f
#endif

#define BODY_MAP(f) y[i] = f(a[i])
#define BODY_BINARY(f) y[i] = f(a[i], b[i])
#define BODY_PAIR(f) f(a[i], &y[i], &second[i])

#define DEFINE(name, real, statement)                              \
    LOOP(name, real) {                                             \
        (void)b, (void)second;                                     \
        _Pragma("omp simd") for (int i = 0; i < n; i++) statement; \
    }
#define DEFINE_BOTH(OP, name, form, ...)                       \
    DEFINE(map_##name##f, float, BODY_##form(OF_FLOATS(name))) \
    DEFINE(map_##name, double, BODY_##form(name))
/* NOLINTBEGIN(readability-non-const-parameter): all loops have one signature */
VECTOR_FUNCTIONS(DEFINE_BOTH)

#ifndef __clang__ /* which takes these for square roots in the remainder too */
DEFINE(map_rootf, float, y[i] = OF_FLOATS(pow)(a[i], 0.5f))
DEFINE(map_root, double, y[i] = pow(a[i], 0.5))
#endif
/* NOLINTEND(readability-non-const-parameter) */
