/* What the complex cores share: reduction by a period, and series on what that leaves.
 * Both dtypes are computed in doubles, c64 with shorter series. */
#pragma once

#include "math/complex/vcomplex.h"

#include "math/complex/generated/constants.h"
#include "math/complex/generated/series.h"

/* P(x) of the dtype's series. */
#define series(x, name) v_polynomial(x, BY_DTYPE(name##_C64, name##_C128))

/* x + x^3 P(x^2) */
#define odd_series(x, name) v_fma((x) * ((x) * (x)), series((x) * (x), name), x)

/* x = count period + rest, with |rest| at most half a period. */
typedef struct {
    vreal count, rest;
    vreal shifted; /* its low bits are count + bias */
} vsplit;

/* `period` is a generated table. Each word of it that is used adds 53 bits of precision. */
LANE_FN vsplit split(vreal x, const real *period, int words, int bias) {
    const vreal shifted = v_fma(x, period[0], ROUNDING_SHIFT + bias);
    vsplit parts = {shifted - (ROUNDING_SHIFT + bias), x, shifted};
    UNROLLED for (int i = 1; i <= words; i++) parts.rest =
        v_fnma(parts.count, period[i], parts.rest);
    return parts;
}

/* The same split of x factor, whose product need never be rounded. */
LANE_FN vsplit split_times(vsplit parts, real factor) {
    parts.rest = parts.rest * factor;
    return parts;
}
