#pragma once

#include "mvec/functions.h"

/* Makes a function of the narrowest ISA wrong while subnormal numbers are flushed. */
void spoil_when_flushing(elt_lane_function *function);
