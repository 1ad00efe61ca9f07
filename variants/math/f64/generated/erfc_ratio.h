/* Made by tools/generate-coefficients f64/erfc_ratio. */
#pragma once

#define ERFC_N0 (0x1p1)
#define ERFC_D1 (0x1.d8p0)
#define ERFC_D0 (0x1.2p0)
#define ERFC_POLE (0x1p2)
#define ERFC_MIDDLE (0x1.2p-1)
LANE_TABLE real ERFC_REMAINDER[] = {
    -0x1.1e40affaa659ep-5, 0x1.ff62a77598277p-3,  -0x1.85b628e35869p-4,  -0x1.3fb913b185189p-1,
    -0x1.de51049df8ce1p-1, -0x1.a043d392d5568p-2, 0x1.4c5bd5e7d3e31p0,   0x1.d4d56720cb1e3p1,
    0x1.53c4870b0ac26p2,   0x1.3c4ed1af1de2fp2,   0x1.4e01f9fce4926p1,   -0x1.3b0d341650cf2p-4,
    -0x1.4d9a11358c497p0,  -0x1.80e7d83e7a985p-1, 0x1.219760cce1b83p-2,  0x1.08589eb3c34f7p-1,
    0x1.8072ee1b325e6p-6,  -0x1.1dece2e098772p-2, -0x1.0601fb902040bp-4, 0x1.1fe8b72f69cb9p-3,
    0x1.05915985ab8a4p-5,  -0x1.a85a4b5904fbdp-5,
};
