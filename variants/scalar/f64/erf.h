/* erf x is a series up to 1/2, and 1 - erfc x beyond. There erfc x is under 1/2 and the result over
 * it, so the error of erfc counts at most half.
 *
 * Largest error found: 0.82 ULP at -0x1.71491fdecbabp-1021. */
#pragma once

#include "scalar/f64/erfc.h"

#include "math/f64/generated/scalar_erf.h"

#define ERF_SATURATED 6.0 /* from here up, the result rounds to 1 */

DOUBLE_FN double erf_in_doubles(double x) {
    if (!(fabs(x) >= 0.5))
        return x + x * POLYNOMIAL(x * x, ERF_EXCESS);
    return copysign(1 - 0x1p-64 * erfc_scaled(at_most(ERF_SATURATED, fabs(x))), x);
}
