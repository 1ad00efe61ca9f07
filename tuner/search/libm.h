/* What a C program would do without us: a plain loop over a function of the C library. */
#pragma once

#include "runtime/registry/registry.h"

/* NULL unless C has a function for the cell that is more than an instruction or two. */
const elt_variant *libm_loop(elt_op op, elt_dtype dtype);
