#define LANE_BITS 64
#include "math/codec/native.h"
#include "math/f64/tan_table.h"
#include "math/lists/trig.h"

#include "math/emit.h"
