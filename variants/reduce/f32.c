#define LANE_BITS 32
#define PRECISION 24
#include "reduce/reducers.h"
