/* Made by tools/generate-coefficients f64/scalar_erf. */
#pragma once

LANE_TABLE real ERF_EXCESS[] = {
    0x1.06eba8214db69p-3,  -0x1.812746b0379e6p-2,  0x1.ce2f21a042aap-4,   -0x1.b82ce3127acd3p-6,
    0x1.565bcd0953465p-8,  -0x1.c02db1cdc773cp-11, 0x1.f9a2907072ecdp-14, -0x1.f4b911dd6a70cp-17,
    0x1.b74cdacb33295p-20, -0x1.38e1461619bf7p-23,
};
