/* Made by tools/generate-coefficients real/exp10. */
#pragma once

#if LANE_BITS == 32
#define EXP10_LOG2_10 (0x1.a934fp1f)
#define EXP10_LN10 (0x1.26bb1cp1f)
#define EXP10_LOG10_2_HI (0x1.344136p-2f)
#define EXP10_LOG10_2_LO (-0x1.ec10cp-27f)
LANE_TABLE real EXP10_TAIL[] = {
    0x1.6a1c88p-25f, 0x1.53524ap1f, 0x1.046f68p1f, 0x1.2bd9b8p0f, 0x1.158458p-1f, 0x1.a6a79ap-3f,
};
LANE_TABLE real EXP10_STEP[] = {
    0x1.26bb1cp1f,
    0x1.53551ep1f,
    0x1.0462e2p1f,
};
#else
#define EXP10_LOG2_10 (0x1.a934f0979a371p1)
#define EXP10_LN10 (0x1.26bb1bbb55516p1)
#define EXP10_LOG10_2_HI (0x1.34413509f79ffp-2)
#define EXP10_LOG10_2_LO (-0x1.9dc1da994fd21p-59)
LANE_TABLE real EXP10_TAIL[] = {
    -0x1.5af4bbf2f42e2p-53, 0x1.53524c73cea77p1,   0x1.0470591de2c16p1,   0x1.2bd7609fd5061p0,
    0x1.1429ffd1f79ebp-1,   0x1.a7ed70a1a2f49p-3,  0x1.16e4df5841244p-4,  0x1.41165ec52d14p-6,
    0x1.4898d2c22fdddp-8,   0x1.2f73fc8cc7f36p-10, 0x1.f95bb1e79b00bp-13,
};
LANE_TABLE real EXP10_STEP[] = {
    0x1.26bb1bbb55521p1, 0x1.53524c73cea4p1,   0x1.0470591ce2dadp1,
    0x1.2bd760a230284p0, 0x1.142b61a847667p-1, 0x1.a7ec3b1b524e2p-3,
};
#endif
