/* log10 x = log x / ln10. The leading bits of both factors multiply exactly, so the result rounds
 * just once.
 *
 * Largest error found: 0.51 ULP at 0x1.76b756a22ea1ep-1. */
#pragma once

#include <float.h>

#include "scalar/f64/log_core.h"

DOUBLE_FN double log10_in_doubles(double x) {
    if (RARELY(!(x > 0 && x <= DBL_MAX)))
        return log(x);
    const double_pair y = RARELY(x < DBL_MIN) ? log_pair(x * 0x1p52, -52) : log_pair(x, 0);
    const double head = leading_26_bits(y.big);
    return head * LOG10_E_HI + (((y.big - head) + y.small) * LOG10_E_HI + rounded(y) * LOG10_E_LO);
}
