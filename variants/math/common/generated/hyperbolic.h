/* Made by tools/generate-coefficients common/hyperbolic. */
#pragma once

#if LANE_BITS == 32
LANE_TABLE real COSH_TAIL[] = {
    0x1p-1f,
    0x1.5554e2p-5f,
    0x1.6d53b2p-10f,
};
LANE_TABLE real SINH_TAIL[] = {
    0x1.555556p-3f,
    0x1.110fe2p-7f,
    0x1.a28f18p-13f,
};
LANE_TABLE real SINH_TAIL_FAST[] = {
    0x1.5554aep-3f,
    0x1.1228fap-7f,
};
#else
LANE_TABLE real COSH_TAIL[] = {
    0x1.000000000000cp-1,  0x1.555555554fdcfp-5,  0x1.6c16c1861a3abp-10,
    0x1.a01995794c984p-16, 0x1.28b13ca61745fp-22,
};
LANE_TABLE real SINH_TAIL[] = {
    0x1.5555555555559p-3,  0x1.111111110f63fp-7, 0x1.a01a01b011f64p-13,
    0x1.71ddf7dff955bp-19, 0x1.af5f8e6e7888p-26,
};
#endif
