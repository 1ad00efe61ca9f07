#pragma once

#include <stddef.h>

/* Doubles a matrix. It returns its DELAY, by which a program can tell the variants apart. */
int twice(const float *in, float *out, size_t rows, size_t columns);
