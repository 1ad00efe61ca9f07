/* The transcendental ops on bf16, correctly rounded. */
#define LANE_BITS 32
#include "math/codec/bf16.h"
#include "math/narrow/generated/bf16.h"
#include "math/narrow/kernels.h"

#include "math/emit.h"
