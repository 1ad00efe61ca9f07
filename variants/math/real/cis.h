/* cos x + i sin x, by real/sincos.h and with its errors. The parts of a bf16's or an f16's result
 * are floats. */
#pragma once

#include "math/real/sincos.h"
#include "math/shapes/lifting.h"

/* The result is built in place: through both_except_where, nvcc 13.0 loses its rare mask. */
LANE_FN vresult2 cis_poly(vreal x, bool settling) {
    const vresult2 both = sincos_poly(x, settling);
    const bool can_be_huge = PRECISION != F16_PRECISION;
    const vresult2 result = {{both.value.second, both.value.first},
                             can_be_huge ? both.rare : m_none()};
    return result;
}

RARE_FN vpair cis_rare(vreal x) {
    const vpair both = sincos_rare(x);
    return v_pair(both.second, both.first);
}

/* clang-format off */
#define REAL_CIS_KERNELS(X) \
    X(CIS, poly, lifting, cis_poly, cis_rare, BY_REGISTERS(4, 2), PORTABLE)
/* clang-format on */
