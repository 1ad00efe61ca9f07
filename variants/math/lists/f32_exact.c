/* The cheap ops on f32, apart from those of bitwise.c. */
#define LANE_BITS 32
#include "math/codec/native.h"
#include "math/exact/kernels.h"

#include "math/emit.h"
