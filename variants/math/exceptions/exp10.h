/* Made by tools/generate-exceptions exp10. */
#pragma once

#include "math/lanes.h"

/* clang-format off */
#if PRECISION == BF16_PRECISION
#define EXCEPTIONS_EXP10(X) \
    X(0xffff, 0xbc95, -1)
#else
#define EXCEPTIONS_EXP10(X) \
    X(0xffff, 0xbf0a, -1)
#endif
/* clang-format on */
