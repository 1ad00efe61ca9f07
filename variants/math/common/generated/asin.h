/* Made by tools/generate-coefficients common/asin. */
#pragma once

#if LANE_BITS == 32
#define ASIN_HALF_PI (0x1.921fb6p0f)
#define ASIN_HALF_PI_LO (-0x1.777a5cp-25f)
#define ASIN_PI_LO_PER_HI (-0x1.de12cap-26f)
LANE_TABLE real ASIN_SERIES[] = {
    0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f, 0x1.5959aap-5f,
};
#else
#define ASIN_HALF_PI (0x1.921fb54442d18p0)
#define ASIN_HALF_PI_LO (0x1.1a62633145c07p-54)
#define ASIN_PI_LO_PER_HI (0x1.678afae35cdd1p-55)
LANE_TABLE real ASIN_SERIES[] = {
    0x1.555555555539p-3,  0x1.333333336e80fp-4, 0x1.6db6db427a4f8p-5,  0x1.f1c72c38fb342p-6,
    0x1.6e89f440197a7p-6, 0x1.1c6be1a687738p-6, 0x1.c6fdc1aaa5333p-7,  0x1.8ec2fca604435p-7,
    0x1.abcf5cd7c44fp-8,  0x1.3ff4a990b2876p-6, -0x1.09d32833a0d88p-6, 0x1.056d6c8139f23p-5,
};
#endif
