/* What the algorithms of erfc share. Each finds 2^64 erfc(|x|), which is never subnormal. */
#pragma once

#include "math/lanes.h"

#define ERFC_LIMIT BY_WIDTH(10.125f, 27.25) /* from here up, the result rounds to 0 */

LANE_FN vreal erfc_argument(vreal x) { return v_min(ERFC_LIMIT, v_abs(x)); }

/* erfc(-a) = 2 - erfc(a). Half a sign bit is the bits of 2. */
LANE_FN vresult erfc_reflect(vreal x, vreal scaled) {
    const vbits sign = v_sign(x);
    return everywhere(v_fma(scaled, v_flip(v_splat((real)0x1p-64), sign), v_real(sign >> 1)));
}
