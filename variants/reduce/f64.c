#define LANE_BITS 64
#define PRECISION 53
#include "reduce/reducers.h"
