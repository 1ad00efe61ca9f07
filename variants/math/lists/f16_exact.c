/* The cheap ops on f16, apart from those of bitwise.c. */
#define LANE_BITS 32
#include "math/codec/f16.h"
#include "math/exact/kernels.h"

#include "math/emit.h"
