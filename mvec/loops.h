/* The vector symbols that elemtune-loops links into a program. They are hidden, so other libraries
 * in the process keep glibc's, and strong, so a link that has taken those of libmvec.a fails. */
#pragma once

#define ATTRIBUTES visibility("hidden")

#include "mvec/symbols.h"

/* scalars.c refers to each width's, so the linker takes them all. */
#define ANCHOR_OF(bits) elt_loops_##bits
#define ANCHOR(bits) ANCHOR_OF(bits)
const char ANCHOR(CALLER_BITS) = 0;
