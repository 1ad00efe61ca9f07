/* Made by tools/generate-coefficients complex/series. */
#pragma once

LANE_TABLE real SINE_C64[] = {
    -0x1.555545135a198p-3,
    0x1.1107333e7c51ap-7,
    -0x1.994133285851p-13,
};
LANE_TABLE real SINE_C128[] = {
    -0x1.5555555555548p-3, 0x1.111111110f751p-7,   -0x1.a01a019befb93p-13,
    0x1.71de355c5f14p-19,  -0x1.ae5e52092adc7p-26, 0x1.5d8d6e1091e0bp-33,
};
LANE_TABLE real COSINE_C64[] = {
    -0x1.ffffffcb2e2afp-2,
    0x1.55553c5aacf6bp-5,
    -0x1.6c07e596c19bep-10,
    0x1.9913d776df7c1p-16,
};
LANE_TABLE real COSINE_C128[] = {
    -0x1p-1,
    0x1.555555555554ap-5,
    -0x1.6c16c16c14e3fp-10,
    0x1.a01a019c66cap-16,
    -0x1.27e4f7d74569ep-22,
    0x1.1ee9cb6455388p-29,
    -0x1.8f9e9abbe1358p-37,
};
LANE_TABLE real WIDE_SINE_C64[] = {
    -0x1.55554bb8caa15p-3,
    0x1.110ed0d01d146p-7,
    -0x1.9f6f782ea9939p-13,
    0x1.5db610f15f183p-19,
};
LANE_TABLE real WIDE_SINE_C128[] = {
    -0x1.5555555555555p-3,  0x1.11111111110c8p-7,  -0x1.a01a01a014d77p-13, 0x1.71de3a52a124ep-19,
    -0x1.ae6454d4c2c1ep-26, 0x1.6123cd208ce83p-33, -0x1.ae438c4569b74p-41, 0x1.883397b046c35p-49,
};
LANE_TABLE real CHORD_SQUARED_C64[] = {
    -0x1.55555255b00bap-4,
    0x1.6c15502e52a29p-9,
    -0x1.9faaab26ed9fep-15,
    0x1.1a8edd438d2c5p-21,
};
LANE_TABLE real CHORD_SQUARED_C128[] = {
    -0x1.5555555555532p-4,  0x1.6c16c16c13f1cp-9,  -0x1.a01a019dacfe3p-15, 0x1.27e4fa78ecdfap-21,
    -0x1.1eed1f1b16fefp-28, 0x1.93611eb9a0724p-36, -0x1.a0db1a99e3f3p-44,
};
LANE_TABLE real SINH_C64[] = {
    0x1.5554b0014b3e9p-3,
    0x1.122792ad44dc8p-7,
};
LANE_TABLE real SINH_C128[] = {
    0x1.5555555555559p-3,  0x1.111111110f657p-7,  0x1.a01a01b001d5dp-13,
    0x1.71ddf81582886p-19, 0x1.af5f1e87c2ac6p-26,
};
LANE_TABLE real COSH_C64[] = {
    0x1.00000042e4769p-1,
    0x1.555480a257808p-5,
    0x1.6d9631e24ce9bp-10,
};
LANE_TABLE real COSH_C128[] = {
    0x1.000000000000bp-1,  0x1.5555555550268p-5,  0x1.6c16c1853cf7bp-10,
    0x1.a01997931e792p-16, 0x1.28af73b7d4b72p-22,
};
LANE_TABLE real EXPM1_C64[] = {
    0x1.fffffec2ea53ap-2, 0x1.5554b0332f31p-3,   0x1.5556738f7132dp-5,
    0x1.122772bd8983cp-7, 0x1.6bec070f7a246p-10,
};
LANE_TABLE real EXPM1_C128[] = {
    0x1.0000000000005p-1,  0x1.555555555553bp-3,  0x1.555555555210dp-5,  0x1.1111111118831p-7,
    0x1.6c16c17f2eb26p-10, 0x1.a01a0177f1cabp-13, 0x1.a019a6a2e23d6p-16, 0x1.71de810be2d93p-19,
    0x1.28a28da754cefp-22, 0x1.ae777204468bp-26,
};
LANE_TABLE real ARCTANGENT_C64[] = {
    -0x1.55545379ae2fep-2,
    0x1.9924ba019b43p-3,
    -0x1.1c36e3c1c13ecp-3,
    0x1.49e09b7df0066p-4,
};
LANE_TABLE real ARCTANGENT_C128[] = {
    -0x1.555555555553dp-2, 0x1.999999999586dp-3, -0x1.24924922ad6edp-3, 0x1.c71c70e613401p-4,
    -0x1.745cf8dcacc2cp-4, 0x1.3b11191f75b4cp-4, -0x1.10ebb86a779eap-4, 0x1.df0f4dc533861p-5,
    -0x1.9cd2cc3bca9b5p-5, 0x1.37d5d6ce4a661p-5, -0x1.256ae1c819cccp-6,
};
LANE_TABLE real ATANH_C64[] = {
    0x1.5555b49dbc871p-2,
    0x1.992a1e9f82e68p-3,
    0x1.36f906cb6ae66p-3,
};
LANE_TABLE real ATANH_C128[] = {
    0x1.5555555555787p-2, 0x1.99999998ec243p-3, 0x1.249249b566487p-3, 0x1.c71bff4aeff71p-4,
    0x1.7475393f74e62p-4, 0x1.384c0af228c8p-4,  0x1.3af33fb971f21p-4,
};
