/* Made by tools/generate-coefficients f64/scalar_exp. */
#pragma once

#define EXP_ROW_BITS 6
#define EXP_STEPS_PER_UNIT (0x1.71547652b82fep6)
#define EXP_STEP_HI (0x1.62e42fefap-7)
#define EXP_STEP_LO (0x1.cf79abc9e3b3ap-46)
LANE_TABLE real EXP_EVEN[] = {
    0x1p-1,
    0x1.555555555500ap-5,
    0x1.6c16d2fbf798p-10,
};
LANE_TABLE real EXP_ODD[] = {
    0x1.5555555554ae8p-3,
    0x1.11112288698ap-7,
};
/* clang-format off */
LANE_TABLE real EXP_ROWS[] __attribute__((aligned(16))) = {
    0x1p0, 0, 0x1.02c9a4p0, -0x1.84454171ec4b4p-28,
    0x1.059b0dp0, 0x1.824d3f7ca7e82p-27, 0x1.0874518p0, 0x1.c7650cf6cbaa7p-30,
    0x1.0b5587p0, -0x1.72d09eac96345p-27, 0x1.0e3ec3p0, 0x1.56d51cae35a89p-27,
    0x1.11301dp0, 0x1.133a6ed07def9p-32, 0x1.1429abp0, -0x1.3dca931712982p-28,
    0x1.172b84p0, -0x1.9c0c21188b886p-27, 0x1.1a35be8p0, 0x1.8f0ada42cf064p-27,
    0x1.1d4873p0, 0x1.43b2cd7dab9f4p-28, 0x1.2063b88p0, 0x1.5ded5e2bc5aabp-30,
    0x1.2387a7p0, -0x1.5a85dbe4b1ae7p-28, 0x1.26b4568p0, -0x1.d664ce654d2cbp-28,
    0x1.29e9df8p0, -0x1.3c4812b18d81cp-27, 0x1.2d285a8p0, -0x1.e2cf5b5c26c2fp-29,
    0x1.306fe08p0, 0x1.d858224ef1477p-28, 0x1.33c08bp0, 0x1.fd28e649f4574p-28,
    0x1.371a738p0, -0x1.44c49e358ed4ap-29, 0x1.3a7db38p0, -0x1.4350ed83daa61p-27,
    0x1.3dea65p0, -0x1.94f4d171277e2p-27, 0x1.4160a2p0, 0x1.90d1a3427eb92p-28,
    0x1.44e086p0, 0x1.336de2bf82bf8p-30, 0x1.486a2b8p0, -0x1.c00751c403bffp-28,
    0x1.4bfdad8p0, -0x1.13389cfa17b53p-27, 0x1.4f9b278p0, -0x1.0ea91eb161729p-28,
    0x1.5342b58p0, -0x1.0ba46fbfdc59dp-28, 0x1.56f4738p0, -0x1.edeb882169709p-29,
    0x1.5ab07ep0, -0x1.00d8ab9d946c5p-27, 0x1.5e76f18p0, -0x1.b2872fca7bc02p-28,
    0x1.6247ebp0, 0x1.5136895145953p-31, 0x1.662388p0, 0x1.aad5bd3403bcap-28,
    0x1.6a09e68p0, -0x1.101228e4e461cp-28, 0x1.6dfb24p0, -0x1.42c75e72880d6p-27,
    0x1.71f75e8p0, 0x1.471e65bcfa71cp-29, 0x1.75feb58p0, -0x1.310291d0596ccp-28,
    0x1.7a1147p0, 0x1.5394e3cb8299bp-27, 0x1.7e2f338p0, -0x1.98303b93dbb59p-29,
    0x1.8258998p0, 0x1.b90b9b9d9fe27p-29, 0x1.868d998p0, 0x1.122dd27438af3p-27,
    0x1.8ace54p0, 0x1.67a1ca2d673ep-28, 0x1.8f1ae98p0, 0x1.63f3cfd292d7p-29,
    0x1.93737bp0, 0x1.0522eeb05a67ap-29, 0x1.97d82ap0, -0x1.526431d3b9962p-32,
    0x1.9c4918p0, 0x1.a3b5e35a78a53p-28, 0x1.a0c6678p0, 0x1.08b4a4af51ff6p-27,
    0x1.a5503bp0, 0x1.5cdd5b31197bap-28, 0x1.a9e6b58p0, -0x1.844d4a161eb2p-28,
    0x1.ae89f98p0, 0x1.9c72f01362449p-29, 0x1.b33a2b8p0, 0x1.74253dd0b8576p-31,
    0x1.b7f76fp0, 0x1.bc2ce1b05db11p-28, 0x1.bcc1e9p0, 0x1.5cd7d4b63b698p-31,
    0x1.c199bep0, -0x1.6961b3bf88747p-28, 0x1.c67f13p0, -0x1.ddd9c7007b3cdp-29,
    0x1.cb720ep0, -0x1.b5151d57fd718p-28, 0x1.d072d48p0, 0x1.1e5d4261b3e07p-28,
    0x1.d5818ep0, -0x1.a5217ca913feap-28, 0x1.da9e6p0, 0x1.0a3cc9a5d193ap-27,
    0x1.dfc973p0, 0x1.dbbc214c4b51fp-28, 0x1.e502ee8p0, -0x1.ecfca7983a1a8p-31,
    0x1.ea4afap0, 0x1.61428dbdf59d5p-28, 0x1.efa1bfp0, -0x1.ac576e6a93e2bp-29,
    0x1.f507658p0, 0x1.c0c0461e3ab4fp-28, 0x1.fa7c18p0, 0x1.a314831b2b707p-29,
};
/* clang-format on */
#define EXP_LN10_HI (0x1.26bb1b8p1)
#define EXP_LN10_LO (0x1.daaa8ac16ea57p-26)
