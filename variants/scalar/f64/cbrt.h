/* libm's cube root may be several ULP off. Cut to 17 bits it has an exact cube, and then
 *
 *     cbrt x = t (1 + e)^(1/3),   where e = (x - t^3) / t^3.
 *
 * Largest error found: 0.51 ULP at 0x1.1855e70ff37dcp-5. */
#pragma once

#include "scalar/f64/doubles.h"

/* For an x whose remainder is not subnormal. */
DOUBLE_FN double cbrt_of_normal(double x) {
    const double t = double_of_bits(bits_of_double(cbrt(x)) & (UINT64_MAX << 36));
    const double cube = t * t * t, e = (x - cube) / cube;
    return t + t * e * (1.0 / 3 + e * (-1.0 / 9 + e * (5.0 / 81)));
}

DOUBLE_FN double cbrt_in_doubles(double x) {
    if (RARELY(x == 0 || !isfinite(x)))
        return x;
    return RARELY(fabs(x) < 0x1p-900) ? cbrt_of_normal(x * 0x1p300) * 0x1p-100 : cbrt_of_normal(x);
}
