/* Made by tools/generate-coefficients common/tan. */
#pragma once

#if LANE_BITS == 32
LANE_TABLE real TAN_TAIL[] = {
    0x1.555514p-2f,
    0x1.112b0ap-3f,
    0x1.b3c352p-5f,
    0x1.b2c16ap-6f,
};
LANE_TABLE real COT_FAST[] = {
    0x1p0f, -0x1.555538p-2f, -0x1.6c2f8ep-6f, -0x1.1222cep-9f, -0x1.08bb24p-12f,
};
#else
LANE_TABLE real TAN_TAIL[] = {
    0x1.5555555555574p-2,  0x1.111111110d2d4p-3,  0x1.ba1ba1bf88abp-5,
    0x1.664f46a8c2011p-6,  0x1.226e90a2adee1p-7,  0x1.d6beab02181e4p-9,
    0x1.7f23695afefa5p-10, 0x1.2520d6172d63dp-11, 0x1.58bcaf828477ap-12,
};
LANE_TABLE real COT_FAST[] = {
    0x1p0,
    -0x1.555555555556bp-2,
    -0x1.6c16c16c116abp-6,
    -0x1.1566abc3b5a89p-9,
    -0x1.bbd776c2520f9p-13,
    -0x1.66a9694c176b4p-16,
    -0x1.2272cdfe42768p-19,
    -0x1.d8c2320313da6p-23,
    -0x1.6947906a3d3d3p-26,
    -0x1.aa568f98083ddp-29,
};
#endif
