/* Casts from f64 to the 16-bit floats on AVX-512. With AVX2 these alone are slower than the cache.
 */
#pragma once

#include "elemtune/plugin.h"

/* NULL for any other pair of dtypes. */
elt_convert elt_avx512_conversion(elt_dtype from, elt_dtype to);
