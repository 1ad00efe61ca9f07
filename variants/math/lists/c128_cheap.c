#define LANE_BITS 64
#include "math/codec/complex_native.h"
#include "math/complex/kernels/cheap.h"

#include "math/emit.h"
