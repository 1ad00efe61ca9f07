/* The symbols of libelemtune_mvec.so, which stands in for libmvec. They are weak: where a class
 * fills an ISA's registers, emit.h gives the symbol to the math itself, which saves a jump. */
#pragma once

#define ATTRIBUTES weak, visibility("default")

#include "mvec/symbols.h"
