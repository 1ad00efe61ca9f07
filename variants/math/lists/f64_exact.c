/* The cheap ops on f64, apart from those of bitwise.c. */
#define LANE_BITS 64
#include "math/codec/native.h"
#include "math/exact/kernels.h"

#include "math/emit.h"
