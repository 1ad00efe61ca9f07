/* Casts to and from the 16-bit floats in one pass, for x86 CPUs with AVX2 and F16C. */
#pragma once

#include "elemtune/plugin.h"

/* NULL unless both dtypes are built-in real floats, and one has 16 bits. */
elt_convert elt_f16c_conversion(elt_dtype from, elt_dtype to);
