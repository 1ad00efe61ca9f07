/* Made by tools/generate-coefficients common/reduce_angle. */
#pragma once

#if LANE_BITS == 32
#define RIGHT_ANGLES_PER_RADIAN (0x1.45f306p-1f)
LANE_TABLE real RIGHT_ANGLE_PARTS[] = {
    0x1.921fb4p0f,
    0x1.4442dp-24f,
    0x1.84698ap-48f,
};
#else
#define RIGHT_ANGLES_PER_RADIAN (0x1.45f306dc9c883p-1)
LANE_TABLE real RIGHT_ANGLE_PARTS[] = {
    0x1.921fb54442d18p0,
    0x1.1a62633145c06p-54,
    0x1.c1cd129024e09p-107,
};
#endif
