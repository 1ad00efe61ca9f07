/* The cheap ops on bf16, apart from those of bitwise.c. */
#define LANE_BITS 32
#include "math/codec/bf16.h"
#include "math/exact/kernels.h"

#include "math/emit.h"
