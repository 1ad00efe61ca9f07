/* Casts between dtypes. */
#pragma once

#include "runtime/base/strided.h"
#include "runtime/registry/registry.h"

/* Whether `to` holds every value of `from`. As in NumPy, f64 is taken to hold 64-bit integers. */
bool elt_casts_safely(elt_dtype from, elt_dtype to);

/* Converts contiguous elements into a separate array. The cast is safe, or from an integer to a
 * float, or between floats of one kind, which rounds once, ties to even. */
void elt_cast(size_t n, elt_dtype from, const void *in, elt_dtype to, void *out);
