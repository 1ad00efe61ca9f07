/* v_ldexp for an ISA that has no instruction for it. */
#pragma once

LANE_FN vreal v_ldexp(vreal x, vreal n) {
    /* Two factors, since 2^n itself may be out of range. Only the second product rounds. */
    const vbits biased_twice = v_bits(n + (ROUNDING_SHIFT + 2 * EXPONENT_BIAS));
    const vbits first = biased_twice >> 1;
    return x * v_real(first << FRACTION_BITS) * v_real((biased_twice - first) << FRACTION_BITS);
}
