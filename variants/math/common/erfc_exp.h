/* The exponential inside erfc, in more than working precision:
 *
 *     exp(u) 2^64 / sqrt(pi) = power (1 + excess)
 *
 * The caller rounds u to k steps of log(2)/8, and takes k ERFC_STEP_HI from it
 * in whatever way is exact. The 2^64 keeps every power normal. */
#pragma once

#include "math/common/split_horner.h"

#include "math/common/generated/erfc_exp.h"

#define ERFC_STEP_BITS 3

typedef struct {
    vreal count; /* k */
    vbits bits;  /* k in the low bits */
} erfc_steps;

LANE_FN erfc_steps erfc_steps_near(vreal u) {
    const vreal shifted = v_fma(u, ERFC_STEPS_PER_UNIT, ROUNDING_SHIFT);
    const erfc_steps k = {shifted - ROUNDING_SHIFT, v_bits(shifted)};
    return k;
}

LANE_FN vreal erfc_power(erfc_steps k) {
    const vbits exponent = k.bits << (FRACTION_BITS - ERFC_STEP_BITS);
    return v_real(v_bits(v_lookup(ERFC_POWERS, k.bits)) + exponent);
}

/* What to add to u - k ERFC_STEP_HI for the rest of the steps and the rounding of the power. */
LANE_FN vreal erfc_residue(erfc_steps k) {
    return v_fnma(k.count, ERFC_STEP_LO, v_lookup(ERFC_RESIDUES, k.bits));
}

LANE_FN vreal erfc_excess(vreal r) {
    return v_fma(r * r, v_long_polynomial(r, ERFC_EXP_SERIES), r);
}
