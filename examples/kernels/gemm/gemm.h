#pragma once

#include <stddef.h>

/* c = a b, where a is m by k and b is k by n. All are stored row by row, and k is 1 or more. */
void gemm(const float *a, const float *b, float *c, size_t m, size_t n, size_t k);
