/* The transcendental ops on f16, correctly rounded. */
#define LANE_BITS 32
#include "math/codec/f16.h"
#include "math/narrow/generated/f16.h"
#include "math/narrow/kernels.h"

#include "math/emit.h"
