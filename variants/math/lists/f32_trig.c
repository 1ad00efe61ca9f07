#define LANE_BITS 32
#include "math/codec/native.h"
#include "math/lists/trig.h"

#include "math/emit.h"
