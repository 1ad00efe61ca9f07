/* Transposes on a GPU, through a tile of shared memory. The knobs:
 *
 *     TILE         the side of the square that a block moves
 *     THREAD_ROWS  the rows of it that the block's threads take at once
 *     PADDING      elements after each row of the tile, which keep its columns in different banks
 */
#include "transpose.h"

static __global__ void move_tiles(const float *in, float *out, size_t rows, size_t columns,
                                  size_t tiles_across) {
    __shared__ float tile[TILE][TILE + PADDING];
    const size_t top = blockIdx.x / tiles_across * TILE, left = blockIdx.x % tiles_across * TILE;
    for (unsigned i = threadIdx.y; i < TILE; i += THREAD_ROWS)
        if (top + i < rows && left + threadIdx.x < columns)
            tile[i][threadIdx.x] = in[(top + i) * columns + left + threadIdx.x];
    __syncthreads();
    for (unsigned j = threadIdx.y; j < TILE; j += THREAD_ROWS)
        if (left + j < columns && top + threadIdx.x < rows)
            out[(left + j) * rows + top + threadIdx.x] = tile[threadIdx.x][j];
}

/* What is tuned is the host function, so the shape of a launch is a knob like any other. */
void transpose(const float *in, float *out, size_t rows, size_t columns) {
    const size_t across = (columns + TILE - 1) / TILE, down = (rows + TILE - 1) / TILE;
    if (across * down > 0)
        move_tiles<<<across * down, dim3(TILE, THREAD_ROWS)>>>(in, out, rows, columns, across);
}
