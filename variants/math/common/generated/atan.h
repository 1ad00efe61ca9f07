/* Made by tools/generate-coefficients common/atan. */
#pragma once

#if LANE_BITS == 32
#define ATAN_INVERSE_STRETCH (0x1.f1165ep-1f)
LANE_TABLE real ATAN_ANCHORS[] = {
    0x1.169e3ap2f, 0, 0x1.45c2bep-2f, 0x1.ccfb44p-2f, 0x1.32e88ap-1f, 0x1.c9479p-1f, 0x1.4147e4p0f,
    0x1.c6adc6p0f,
};
LANE_TABLE real ATAN_ANGLES[] = {
    0x1.585272p0f, 0, 0x1.3b64d4p-2f, 0x1.b12742p-2f, 0x1.147af4p-1f, 0x1.753feap-1f, 0x1.cbc71p-1f,
    0x1.0ed922p0f,
};
LANE_TABLE real ATAN_SERIES[] = {
    -0x1.55554ep-2f,
    0x1.99913cp-3f,
    -0x1.23123p-3f,
    0x1.8fd99ap-4f,
};
#else
#define ATAN_INVERSE_STRETCH (0x1.f1165e7254814p-1)
LANE_TABLE real ATAN_ANCHORS[] = {
    0x1.169b9b618e44dp2,  0,
    0x1.45c237c192316p-2, 0x1.ccfad980ef99bp-2,
    0x1.32e870877916cp-1, 0x1.c946cbf8d8bb7p-1,
    0x1.41475dfa794a8p0,  0x1.c6ad966941ff3p0,
};
LANE_TABLE real ATAN_ANGLES[] = {
    0x1.5851eb851eb8dp0,  0,
    0x1.3b645a1cac09fp-2, 0x1.b126e978d5002p-2,
    0x1.147ae147ae14ep-1, 0x1.753f7ced91689p-1,
    0x1.cbc6a7ef9db52p-1, 0x1.0ed916872b022p0,
};
LANE_TABLE real ATAN_SERIES[] = {
    -0x1.5555555555551p-2, 0x1.9999999998597p-3,  -0x1.2492492390553p-3,
    0x1.c71c70f9ec67ep-4,  -0x1.745ce8e120ab8p-4, 0x1.3b0d534f5f56p-4,
    -0x1.108651a8f7efep-4, 0x1.d378e9a51f46ep-5,  -0x1.4226dcc7fbbbbp-5,
};
#endif
