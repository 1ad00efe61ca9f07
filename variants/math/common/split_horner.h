/* Long polynomials as two or four chains of multiply-adds, which keep more of a CPU busy than one.
 */
#pragma once

#include "math/lanes.h"

/* c[first] + c[first + stride] x + c[first + 2 stride] x^2 + ... */
LANE_FN vreal v_strided_horner(vreal x, const real *c, int count, int first, int stride) {
    const int last = first + (count - 1 - first) / stride * stride;
    vreal sum = v_splat(c[last]);
    UNROLLED for (int i = last - stride; i >= first; i -= stride) sum = v_fma(sum, x, c[i]);
    return sum;
}

LANE_FN vreal v_split_horner(vreal x, const real *c, int count) {
    const int chains = count > 16 ? 4 : count > 6 ? 2 : 1;
    const vreal power = chains == 4 ? (x * x) * (x * x) : chains == 2 ? x * x : x;
    vreal sum = v_strided_horner(power, c, count, chains - 1, chains);
    UNROLLED for (int i = chains - 2; i >= 0; i--) {
        sum = v_fma(sum, x, v_strided_horner(power, c, count, i, chains));
    }
    return sum;
}
#define v_long_polynomial(x, coefficients) v_split_horner(x, coefficients, COUNT_OF(coefficients))

/* Horner's rule in x^2 over pairs of terms: as many fma as in x, in a chain half as long. */
LANE_FN vreal v_paired_horner(vreal x, const real *c, int count) {
    const int top = (count - 1) / 2 * 2;
    vreal sum = v_horner(x, c + top, count - top);
    UNROLLED for (int i = top - 2; i >= 0; i -= 2) sum = v_fma(sum, x * x, v_horner(x, c + i, 2));
    return sum;
}
#define v_paired_polynomial(x, coefficients) \
    v_paired_horner(x, coefficients, COUNT_OF(coefficients))
