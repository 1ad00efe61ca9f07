/* Made by tools/generate-coefficients common/exp_core. */
#pragma once

#if LANE_BITS == 32
#define EXP_LOG2_E (0x1.715476p0f)
#define EXP_LN2_HI (0x1.62e42cp-1f)
#define EXP_LN2_LO (0x1.f7d1dp-24f)
#define EXP_OFF_CENTRE (0x1.5c01a4p-4f)
LANE_TABLE real EXP_TAIL[] = {
    0x1.55555ap-3f, 0x1.555528p-5f, 0x1.1105dep-7f, 0x1.6cdb34p-10f, 0x1.b7e404p-13f,
};
#else
#define EXP_LOG2_E (0x1.71547652b82fep0)
#define EXP_LN2_HI (0x1.62e42fefa39eep-1)
#define EXP_LN2_LO (0x1.35793c7673008p-53)
#define EXP_OFF_CENTRE (0x1.5c01a39fbd688p-4)
LANE_TABLE real EXP_TAIL[] = {
    0x1.5555555555554p-3,  0x1.55555555555cap-5,  0x1.1111111111b7p-7,   0x1.6c16c16bc753p-10,
    0x1.a01a019b50ab6p-13, 0x1.a01a03f128ca2p-16, 0x1.71de3fb57d2a9p-19, 0x1.27ddb9b50017cp-22,
    0x1.aeb56c1bfcd5bp-26, 0x1.2f6448674e0a7p-29,
};
#endif
