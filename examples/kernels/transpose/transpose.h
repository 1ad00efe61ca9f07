#pragma once

#include <stddef.h>

/* `in` has so many rows and columns, and `out` the reverse. Both are stored row by row. */
void transpose(const float *in, float *out, size_t rows, size_t columns);
