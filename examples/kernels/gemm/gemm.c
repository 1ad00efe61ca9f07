/* Multiplies matrices, with a block of the product held in registers. The knobs:
 *
 *     LANES          in a vector
 *     ROWS, VECTORS  of that block
 *     DEPTH          the terms that are added before it is stored
 *     PANEL          the blocks, one below another, that share a strip of b
 *     PACK           whether that strip is first copied, so that it is contiguous
 *     UNROLL         the terms in one turn of the innermost loop */
#include "gemm.h"

#include <string.h>

typedef float vector __attribute__((vector_size(4 * LANES), aligned(4)));

enum { COLUMNS = LANES * VECTORS, TERMS = UNROLL };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* A block at an edge is worked out whole, by repeating its last row, and stored in part. */
static inline void multiply_block(const float *a, size_t k, const float *strip, size_t stride,
                                  size_t depth, float *c, size_t n, size_t rows, size_t columns,
                                  int is_first) {
    vector sums[ROWS][VECTORS] = {{{0}}};
    const float *row[ROWS];
#pragma GCC unroll 16
    for (size_t i = 0; i < ROWS; i++)
        row[i] = a + least(i, rows - 1) * k;
#pragma GCC unroll TERMS
    for (size_t p = 0; p < depth; p++, strip += stride) {
#pragma GCC unroll 16
        for (size_t i = 0; i < ROWS; i++)
#pragma GCC unroll 4
            for (size_t v = 0; v < VECTORS; v++)
                sums[i][v] += row[i][p] * ((const vector *)strip)[v];
    }
    float edge[ROWS][COLUMNS];
    const int is_whole = rows == ROWS && columns == COLUMNS;
#pragma GCC unroll 16
    for (size_t i = 0; i < ROWS; i++) {
        vector *to = (vector *)(is_whole ? c + i * n : edge[i]);
#pragma GCC unroll 4
        for (size_t v = 0; v < VECTORS; v++)
            to[v] = is_whole && !is_first ? to[v] + sums[i][v] : sums[i][v];
    }
    for (size_t i = 0; !is_whole && i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            c[i * n + j] = is_first ? edge[i][j] : c[i * n + j] + edge[i][j];
}

static void pack(const float *b, size_t n, size_t depth, size_t columns, float *packed) {
    if (columns < COLUMNS)
        memset(packed, 0, depth * COLUMNS * sizeof *packed);
    for (size_t p = 0; p < depth; p++)
        if (columns == COLUMNS)
            memcpy(packed + p * COLUMNS, b + p * n, COLUMNS * sizeof *b);
        else
            memcpy(packed + p * COLUMNS, b + p * n, columns * sizeof *b);
}

void gemm(const float *a, const float *b, float *c, size_t m, size_t n, size_t k) {
    _Alignas(64) float packed[DEPTH * COLUMNS];
    for (size_t p = 0; p < k; p += DEPTH)
        for (size_t top = 0; top < m; top += PANEL * ROWS)
            for (size_t j = 0; j < n; j += COLUMNS) {
                const size_t depth = least(DEPTH, k - p), columns = least(COLUMNS, n - j);
                const int packs = PACK || columns < COLUMNS;
                if (packs)
                    pack(b + p * n + j, n, depth, columns, packed);
                for (size_t i = top; i < least(m, top + PANEL * ROWS); i += ROWS)
                    multiply_block(a + i * k + p, k, packs ? packed : b + p * n + j,
                                   packs ? COLUMNS : n, depth, c + i * n + j, n, least(ROWS, m - i),
                                   columns, p == 0);
            }
}
