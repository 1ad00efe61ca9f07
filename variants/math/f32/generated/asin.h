/* Made by tools/generate-coefficients f32/asin. */
#pragma once

LANE_TABLE real ASIN_BY_VERSINE[] = {
    0x1.55536p-2f,   0x1.118c28p-3f, 0x1.bfafdcp-5f,  0x1.375c62p-5f,
    -0x1.77be6ap-6f, 0x1.dcab4ep-5f, -0x1.511ecep-5f, 0x1.18e282p-6f,
};
LANE_TABLE real ACOS_BY_ROOT[] = {
    0x1.921fb6p0f,  -0x1.b781e6p-3f, 0x1.6cb36cp-4f, -0x1.9da0d4p-5f,
    0x1.03ea62p-5f, -0x1.2ade34p-6f, 0x1.e98534p-8f, -0x1.848c54p-10f,
};
