/* Runs a CUDA variant for the verifier, on copies of host arrays. */
#pragma once

#include "runtime/arrays/kernel.h"

/* The copies keep the arrays' alignment and aliasing, and have guard bytes on both sides. A launch
 * that fails, or writes outside its outputs, ends the measuring process with the variant blamed. */
void run_on_copies(const elt_variant *v, int32_t device_index, size_t n, const elt_arrays *x);
