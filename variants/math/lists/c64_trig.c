#define LANE_BITS 64
#include "math/codec/complex_widened.h"
#include "math/complex/kernels/trig.h"

#include "math/emit.h"
