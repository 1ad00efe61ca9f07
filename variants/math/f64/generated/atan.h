/* Made by tools/generate-coefficients f64/atan. */
#pragma once

#define ATAN_FIRST_ROW (0x1.ep-6)
#define ATAN_LAST_ROW (0x1p4)
LANE_TABLE real ATAN_ROW_SERIES[] = {
    -0x1.55555555554eep-2,
    0x1.99999997a2a57p-3,
    -0x1.2492316192094p-3,
    0x1.c639f409e97bdp-4,
};
/* clang-format off */
LANE_TABLE real ATAN_ROWS[] __attribute__((aligned(16))) = {
    0, 0, 0x1.0fffbc133cb1fp-5, 0x1.0fe629d01c26ap-5,
    0x1.2fffb41ad47d3p-5, 0x1.2fdc026cc4738p-5, 0x1.4fffac2432598p-5, 0x1.4fcf7cbb202a7p-5,
    0x1.6fffa42f8566p-5, 0x1.6fc0595158b51p-5, 0x1.8fff9c3cfcc04p-5, 0x1.8fae58e4d3102p-5,
    0x1.afff944cc737cp-5, 0x1.af993c4d1a4ffp-5, 0x1.cfff8c5f13baap-5, 0x1.cf80c486c6e63p-5,
    0x1.efff847410dccp-5, 0x1.ef64b2b660b6dp-5, 0x1.0ffef132c356fp-4, 0x1.0f98dcd4f56afp-4,
    0x1.2ffed1ab81d4cp-4, 0x1.2f70666c241ap-4, 0x1.4ffeb2403ae49p-4, 0x1.4f3e8af2796fcp-4,
    0x1.6ffe92f3c072bp-4, 0x1.6f0253aeae496p-4, 0x1.8ffe73c8db1a6p-4, 0x1.8ebacbce96705p-4,
    0x1.affe54c2494b3p-4, 0x1.ae670091f729p-4, 0x1.cffe35e2be6cp-4, 0x1.ce0601746e11cp-4,
    0x1.effe172ce2492p-4, 0x1.ed96e0565752bp-4, 0x1.0ffbd2ebf8a44p-3, 0x1.0e66c242d2783p-3,
    0x1.2ffb5a48ecefcp-3, 0x1.2dc74f1e54cf2p-3, 0x1.4ffae34da687dp-3, 0x1.4d0380382928p-3,
    0x1.6ffa6e1f59fd8p-3, 0x1.6c17e35068ecp-3, 0x1.8ff9fae132c71p-3, 0x1.8b0121a9d709ap-3,
    0x1.aff989b43693fp-3, 0x1.a9bc01dff7379p-3, 0x1.cff91ab72d58fp-3, 0x1.c845698d95c0bp-3,
    0x1.eff8ae068e2e4p-3, 0x1.e69a5ec266c19p-3, 0x1.0ff01fb0dd6a2p-2, 0x1.09cd84fd11911p-2,
    0x1.2fee8ae31031cp-2, 0x1.277366d09eeb1p-2, 0x1.4fed0b845e322p-2, 0x1.44992682cdc92p-2,
    0x1.6feba2754eee1p-2, 0x1.613636d9b562cp-2, 0x1.8fea504c658d7p-2, 0x1.7d4333d977d0cp-2,
    0x1.afe9155a60e46p-2, 0x1.98b9dfe8b1f99p-2, 0x1.cfe7f1afb3c35p-2, 0x1.b3951c68d7719p-2,
    0x1.efe6e522ddb3dp-2, 0x1.cdd0de75842c9p-2, 0x1.0fcaffad41c7p-1, 0x1.f3bb2178c0e97p-2,
    0x1.2fc7d6e114e64p-1, 0x1.122c5205d17e2p-1, 0x1.4fc550632206ap-1, 0x1.292fde4569b3cp-1,
    0x1.6fc35d2260545p-1, 0x1.3eebfdffa6b5cp-1, 0x1.8fc1ecd5fda15p-1, 0x1.5368c951e9d01p-1,
    0x1.afc0ef09aa1ep-1, 0x1.66b18a64770bcp-1, 0x1.cfc053dd66bd8p-1, 0x1.78d3c3e46e84ap-1,
    0x1.efc00c8276bedp-1, 0x1.89de605acdbb3p-1, 0x1.0f805851727b1p0, 0x1.a12a5465464d3p-1,
    0x1.2f81f3b27b536p0, 0x1.bd7e5c7f48641p-1, 0x1.4f84a7fa232b4p0, 0x1.d68acce2662c1p-1,
    0x1.6f880a28efe8fp0, 0x1.ecbf48ba5263ep-1, 0x1.8f8bce8a6c003p0, 0x1.003f6885d7e99p0,
    0x1.af8fc0e52f4c8p0, 0x1.090fb29ead14p0, 0x1.cf93be060ecb3p0, 0x1.10f56812a56c1p0,
    0x1.ef97aecb72d6dp0, 0x1.180ffb4726596p0, 0x1.0f3ad7fd184d9p1, 0x1.213e874487c36p0,
    0x1.2f48f31f37598p1, 0x1.2be2e6787c3e8p0, 0x1.4f55b6cef443fp1, 0x1.34c6bf325c086p0,
    0x1.6f61298429909p1, 0x1.3c4c0ec2ddc5ap0, 0x1.8f6b661c59aaap1, 0x1.42bb5f776eb81p0,
    0x1.af748dce6ab46p1, 0x1.484b2bfec6da7p0, 0x1.cf7cc1d9a7a8p1, 0x1.4d24f736657eap0,
    0x1.ef8420e73b02ap1, 0x1.5168d3fc2e1e2p0, 0x1.0f1bbcdcbfa57p2, 0x1.56c6e7397f5afp0,
    0x1.2f3197f54f7c7p2, 0x1.5cde1b39b4b5fp0, 0x1.4f43cbae71547p2, 0x1.61d602c974a6cp0,
    0x1.6f53268e81cdp2, 0x1.65f6ad3e2f32bp0, 0x1.8f60417ebb274p2, 0x1.69721a5f6ad17p0,
    0x1.af6b8f038170bp2, 0x1.6c6c031f31337p0, 0x1.cf756609ead51p2, 0x1.6efe93a7acbcap0,
    0x1.ef7e097797679p2, 0x1.713d651eccdddp0, 0x1.0f125bf6adb42p3, 0x1.740ad3e9ebafdp0,
    0x1.2f2aca3c2a221p3, 0x1.7733bff5d0616p0, 0x1.4f3eb5a3d3ccap3, 0x1.79c305c186613p0,
    0x1.6f4f4084a8e7fp3, 0x1.7be097cf034c3p0, 0x1.8f5d341c43eedp3, 0x1.7da7acc32d999p0,
    0x1.af692011d501p3, 0x1.7f2b719886c0ep0, 0x1.cf736d91e3d46p3, 0x1.8079ccaa77e23p0,
    0x1.ef7c6b51e979fp3, 0x1.819d101b47f68p0, 0x1.003ff007fb044p5, 0x1.8a225e5677921p0,
};
/* clang-format on */
