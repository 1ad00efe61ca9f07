/* The symbols of libelemtune_mvec.so, which stands in for libmvec. Where a class fills an ISA's
 * registers, emit.h gives the symbol to the math itself, which saves a jump. */
#define VISIBILITY "default"

#include "mvec/symbols.h"
