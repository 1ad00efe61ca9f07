/* Transposes tile by tile, and within a tile block by block. The knobs:
 *
 *     HEIGHT, WIDTH            of a tile of the input
 *     BLOCK                    the side of a square that is transposed in registers
 *     TILES_DOWN, BLOCKS_DOWN  whether to go down the input first, and so along the output
 *     AHEAD                    how many elements ahead the output is fetched, or 0 for not at all
 */
#include "transpose.h"

typedef float vector __attribute__((vector_size(4 * BLOCK), aligned(4)));

/* Interleaves two vectors, from this element of each. */
#define PAIR(i) (i), (i) + BLOCK
#define PAIRS_4(i) PAIR(i), PAIR((i) + 1)
#define PAIRS_8(i) PAIRS_4(i), PAIRS_4((i) + 2)
#define PAIRS_16(i) PAIRS_8(i), PAIRS_8((i) + 4)
#define PAIRS_1(i) 0
#define PAIRS_OF(lanes, i) PAIRS_##lanes(i)
#define PAIRS(lanes, i) PAIRS_OF(lanes, i)
#define ZIP(a, b, first) __builtin_shufflevector(a, b, PAIRS(BLOCK, first))

/* Interleaving the upper rows with the lower, log2(BLOCK) times over, transposes them. */
static inline void move_block(const float *in, float *out, size_t rows, size_t columns) {
    vector v[BLOCK], zipped[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        v[i] = *(const vector *)(in + i * columns);
#pragma GCC unroll 4
    for (size_t done = 1; done < BLOCK; done *= 2) {
        for (size_t i = 0; 2 * i + 1 < BLOCK; i++) {
            zipped[2 * i] = ZIP(v[i], v[i + BLOCK / 2], 0);
            zipped[2 * i + 1] = ZIP(v[i], v[i + BLOCK / 2], BLOCK / 2);
        }
        for (size_t i = 0; i < BLOCK; i++)
            v[i] = zipped[i];
    }
    for (size_t i = 0; i < BLOCK; i++) {
        if (AHEAD)
            __builtin_prefetch(out + i * rows + AHEAD, 1);
        *(vector *)(out + i * rows) = v[i];
    }
}

static inline void move_tile(const float *in, float *out, size_t rows, size_t columns,
                             size_t height, size_t width) {
    for (size_t a = 0; a < (BLOCKS_DOWN ? width : height); a += BLOCK)
        for (size_t b = 0; b < (BLOCKS_DOWN ? height : width); b += BLOCK) {
            const size_t i = BLOCKS_DOWN ? b : a, j = BLOCKS_DOWN ? a : b;
            move_block(in + i * columns + j, out + j * rows + i, rows, columns);
        }
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

void transpose(const float *in, float *out, size_t rows, size_t columns) {
    const size_t height = rows - rows % BLOCK, width = columns - columns % BLOCK;
    for (size_t a = 0; a < (TILES_DOWN ? width : height); a += TILES_DOWN ? WIDTH : HEIGHT)
        for (size_t b = 0; b < (TILES_DOWN ? height : width); b += TILES_DOWN ? HEIGHT : WIDTH) {
            const size_t i = TILES_DOWN ? b : a, j = TILES_DOWN ? a : b;
            move_tile(in + i * columns + j, out + j * rows + i, rows, columns,
                      least(HEIGHT, height - i), least(WIDTH, width - j));
        }
    for (size_t i = width < columns ? 0 : height; i < rows; i++)
        for (size_t j = i < height ? width : 0; j < columns; j++)
            out[j * rows + i] = in[i * columns + j];
}
