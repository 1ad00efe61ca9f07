/* Made by tools/generate-coefficients common/erfc_exp. */
#pragma once

#if LANE_BITS == 32
#define ERFC_STEPS_PER_UNIT (0x1.715476p3f)
#define ERFC_STEP_HI (0x1.62ep-4f)
#define ERFC_STEP_LO (0x1.0bfbe8p-18f)
LANE_TABLE real ERFC_POWERS[] = {
    0x1.20dd76p63f, 0x1.1b0274p63f, 0x1.178538p63f, 0x1.169c94p63f,
    0x1.188454p63f, 0x1.1d7da8p63f, 0x1.25cfaap63f, 0x1.28e3f4p63f,
};
LANE_TABLE real ERFC_RESIDUES[] = {
    -0x1.be5e9ap-25f, 0x1.625576p-26f,  0x1.5b4876p-26f, 0x1.0201cep-25f,
    -0x1.e821f2p-26f, -0x1.c1b8d4p-26f, 0x1.74e3b8p-26f, -0x1.f4b03p-26f,
};
LANE_TABLE real ERFC_EXP_SERIES[] = {
    0x1.000018p-1f,
    0x1.556302p-3f,
    0x1.537f92p-5f,
};
#else
#define ERFC_STEPS_PER_UNIT (0x1.71547652b82fep3)
#define ERFC_STEP_HI (0x1.62e42fefap-4)
#define ERFC_STEP_LO (0x1.cf79abc9e3b3ap-43)
LANE_TABLE real ERFC_POWERS[] = {
    0x1.20dd750429b6dp63, 0x1.1b02746d00a35p63, 0x1.1785387480b39p63, 0x1.169c94bcc6397p63,
    0x1.1884533d43651p63, 0x1.1d7da73c593e6p63, 0x1.25cfaab0e879ap63, 0x1.28e3f37e7b1e4p63,
};
LANE_TABLE real ERFC_RESIDUES[] = {
    0x1.f568818f505f6p-57,  0x1.43cf054e26779p-56,  -0x1.fcec4cdb1ebdap-58, -0x1.65296d2411c73p-56,
    -0x1.201b8c07f2c3fp-54, -0x1.de5e70a546f1bp-58, -0x1.aa07e6833a2c3p-55, 0x1.d6e61c78beea6p-57,
};
LANE_TABLE real ERFC_EXP_SERIES[] = {
    0x1.fffffffffffeep-2,  0x1.55555555559dcp-3,  0x1.55555555886e7p-5,  0x1.111110f76fb8dp-7,
    0x1.6c16b67b3ebc5p-10, 0x1.a024ec0d2a303p-13, 0x1.a192dba811481p-16,
};
#endif
