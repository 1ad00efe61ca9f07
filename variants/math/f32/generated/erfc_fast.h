/* Made by tools/generate-coefficients f32/erfc_fast. */
#pragma once

#define ERFC_POLE (0x1.8p1f)
LANE_TABLE real ERFC_GROWTH[] = {
    0x1.20dd8ap0f,   0x1.a3a62ep-1f, 0x1.b1a6cep-3f, -0x1.d0f6d2p-2f, -0x1.497ccap-3f,
    -0x1.19b6d4p-1f, 0x1.4aa32ap1f,  -0x1.9188aep1f, 0x1.ad4cb6p0f,   -0x1.6149f8p-2f,
};
#define ERFC_LN2_HI (0x1.62e4p-1f)
#define ERFC_LN2_LO (0x1.7f7d1cp-20f)
