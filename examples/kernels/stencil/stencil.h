#pragma once

#include <stddef.h>

enum { STENCIL_SIDE = 5, STENCIL_BORDER = STENCIL_SIDE - 1 };

/* Each of so many rows and columns of `out` is a weighted sum of a square of `in`, which has
 * STENCIL_BORDER more of both. All three are stored row by row. */
void stencil(const float *in, const float *weights, float *out, size_t rows, size_t columns);
