/* The elementwise work of one transformer block. The products of matrices between are left out. */
#pragma once

enum { TOKENS = 64, WIDTH = 768, HIDDEN = 2048, HEADS = 12, CONTEXT = 256 };

typedef struct {
    float x[TOKENS][WIDTH], weight[WIDTH], attended[TOKENS][WIDTH];
    float scores[HEADS * TOKENS][CONTEXT], gate[TOKENS][HIDDEN], up[TOKENS][HIDDEN];
} block_inputs;

typedef struct {
    float normed[TOKENS][WIDTH], residual[TOKENS][WIDTH], normed_again[TOKENS][WIDTH];
    float attention[HEADS * TOKENS][CONTEXT], hidden[TOKENS][HIDDEN];
} block_outputs;

void block_in_loops(const block_inputs *in, block_outputs *out);
