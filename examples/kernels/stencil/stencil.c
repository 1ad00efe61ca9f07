/* A stencil of 25 points, with a block of the output held in registers. The knobs:
 *
 *     LANES          in a vector
 *     ROWS, VECTORS  of that block. Its rows share their loads
 *     STRIP          the columns that are finished, top to bottom, before the next are begun
 *     AHEAD          how many elements ahead the input is fetched, or 0 for not at all
 *     ACROSS_FIRST   whether a block's loads go along the rows of the input, or down its columns */
#include "stencil.h"

typedef float vector __attribute__((vector_size(4 * LANES), aligned(4)));

enum { COLUMNS = LANES * VECTORS, SIDE = STENCIL_SIDE, LOADED_ROWS = ROWS + STENCIL_BORDER };

/* Adds what one place of the input gives to each row that it reaches. */
static inline void add_loaded(vector sums[ROWS][VECTORS], const float *in, const float *weights,
                              size_t y, size_t x) {
#pragma GCC unroll 4
    for (size_t v = 0; v < VECTORS; v++) {
        const vector loaded = ((const vector *)(in + x))[v];
#pragma GCC unroll 5
        for (size_t dy = 0; dy < SIDE; dy++)
            if (y >= dy && y - dy < ROWS)
                sums[y - dy][v] += weights[dy * SIDE + x] * loaded;
    }
}

static inline void sum_block(const float *in, const float *weights, float *out, size_t columns) {
    const size_t stride = columns + STENCIL_BORDER;
    vector sums[ROWS][VECTORS] = {{{0}}};
#if ACROSS_FIRST
#pragma GCC unroll 16
    for (size_t y = 0; y < LOADED_ROWS; y++)
#pragma GCC unroll 5
        for (size_t x = 0; x < SIDE; x++)
#else
#pragma GCC unroll 1
    for (size_t x = 0; x < SIDE; x++)
#pragma GCC unroll 16
        for (size_t y = 0; y < LOADED_ROWS; y++)
#endif
            add_loaded(sums, in + y * stride, weights, y, x);
#pragma GCC unroll 16
    for (size_t y = 0; y < ROWS; y++) {
        if (AHEAD)
            __builtin_prefetch(in + (y + STENCIL_BORDER) * stride + AHEAD);
#pragma GCC unroll 4
        for (size_t v = 0; v < VECTORS; v++)
            ((vector *)(out + y * columns))[v] = sums[y][v];
    }
}

static float sum_point(const float *in, const float *weights, size_t stride) {
    float sum = 0;
    for (size_t i = 0; i < SIDE * SIDE; i++)
        sum += weights[i] * in[i / SIDE * stride + i % SIDE];
    return sum;
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* A block at an edge is moved back, and overlaps its neighbour. */
void stencil(const float *in, const float *weights, float *out, size_t rows, size_t columns) {
    const size_t stride = columns + STENCIL_BORDER;
    if (rows < ROWS || columns < COLUMNS) {
        for (size_t i = 0; i < rows * columns; i++)
            out[i] = sum_point(in + i / columns * stride + i % columns, weights, stride);
        return;
    }
    for (size_t left = 0; left < columns; left += STRIP)
        for (size_t top = 0; top < rows; top += ROWS)
            for (size_t first = left; first < least(columns, left + STRIP); first += COLUMNS) {
                const size_t i = least(top, rows - ROWS), j = least(first, columns - COLUMNS);
                sum_block(in + i * stride + j, weights, out + i * columns + j, columns);
            }
}
