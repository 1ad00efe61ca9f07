/* Made by tools/generate-coefficients common/exp_core. */
#pragma once

#if LANE_BITS == 32
#define EXP_LOG2_E (0x1.715476p0f)
#define EXP_LN2_HI (0x1.62e43p-1f)
#define EXP_LN2_LO (-0x1.05c61p-29f)
#define EXP_OFF_CENTRE (0x1.5c01a4p-4f)
LANE_TABLE real EXP_TAIL[] = {
    0x1p-1f, 0x1.55555ap-3f, 0x1.55552ap-5f, 0x1.1105cep-7f, 0x1.6cd806p-10f, 0x1.b81d7ep-13f,
};
#else
#define EXP_LOG2_E (0x1.71547652b82fep0)
#define EXP_LN2_HI (0x1.62e42fefa39fp-1)
#define EXP_LN2_LO (-0x1.950d871319ffp-54)
#define EXP_OFF_CENTRE (0x1.5c01a39fbd688p-4)
LANE_TABLE real EXP_TAIL[] = {
    0x1p-1,
    0x1.5555555555553p-3,
    0x1.55555555555cep-5,
    0x1.1111111112069p-7,
    0x1.6c16c16bc4adbp-10,
    0x1.a01a01993a9d6p-13,
    0x1.a01a04066870ap-16,
    0x1.71de458b5d4ap-19,
    0x1.27dd72253a91ap-22,
    0x1.aea9ad459eac9p-26,
    0x1.300d0ef577d14p-29,
};
#endif
