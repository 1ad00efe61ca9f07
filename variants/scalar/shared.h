/* What the real and the complex ops share. <tgmath.h> picks each libm function by its argument. */
#pragma once

#include <stdbool.h>
#include <tgmath.h>

#include "elemtune.h"

typedef __typeof__((wide)0 * I) wide_complex;

#define PI ((wide)M_PIl)

/* Whether a row of the op list, by its trait, applies to these numbers. */
#define IF_NONE(...) __VA_ARGS__
#define IF_KEEPS_INTEGERS(...) __VA_ARGS__
#define IF_ERROR_BY_MAGNITUDE(...) __VA_ARGS__
#ifdef COMPLEX_NUMBERS
#define IF_REAL_ONLY(...)
#else
#define IF_REAL_ONLY(...) __VA_ARGS__
#endif

/* clang-format off */
#define LIBM_OPS(X) X(acos) X(asin) X(atan) X(cos) X(cosh) X(sin) X(sinh) X(tan) X(tanh)
#define FROM_LIBM(name) static inline number op_##name(number x) { return name(x); }
/* clang-format on */

static inline wide_complex complex_of(wide re, wide im) { return __builtin_complex(re, im); }

/* (-1)^n, for the integer n nearest to x. */
static inline wide sign_of_half_turns(wide x) {
    const wide half = rint(x) / 2;
    return half == rint(half) ? 1 : -1;
}

static inline wide replace(wide x, const elt_nan_to_num_params *p) {
    if (isnan(x))
        return p->nan;
    return isinf(x) ? (x > 0 ? p->posinf : p->neginf) : x;
}
