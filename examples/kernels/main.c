/* Smooths an image, and multiplies it by its own transpose, with whatever variants are tuned. */
#include <stdio.h>
#include <time.h>

#include "gemm_tuned.h"
#include "stencil_tuned.h"
#include "transpose_tuned.h"

enum { N = 512, PADDED = N + STENCIL_BORDER, POINTS = STENCIL_SIDE * STENCIL_SIDE, REPEATS = 200 };

static float image[PADDED * PADDED], weights[POINTS], smooth[N * N], turned[N * N], product[N * N];

int main(void) {
    for (size_t i = 0; i < PADDED * PADDED; i++)
        image[i] = (float)(i % 7);
    for (size_t i = 0; i < POINTS; i++)
        weights[i] = 1.0f / POINTS;

    const clock_t start = clock();
    for (int i = 0; i < REPEATS; i++) {
        stencil_for(N, N)(image, weights, smooth, N, N);
        transpose_for(N, N)(smooth, turned, N, N);
        gemm_for(N, N, N)(smooth, turned, product, N, N, N);
    }
    const double ms = 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC / REPEATS;
    printf("The first element is %.1f, after %.2f ms a turn.\n", product[0], ms);
    return 0;
}
