/* Made by tools/generate-coefficients common/root_estimate. */
#pragma once

#if LANE_BITS == 32
LANE_TABLE real ROOT_SERIES[] = {
    0x1p-1f,
};
#else
LANE_TABLE real ROOT_SERIES[] = {
    0x1p-1,
    0x1.80000039fd6ap-2,
    0x1.4p-2,
};
#endif
