/* The block as plain loops, for a compiler that is free to reorder sums and to vectorise expf. */
#include <math.h>

#include "block.h"

static void rms_norm(const float *restrict x, const float *restrict weight, float *restrict y) {
    float squares = 0;
    for (int i = 0; i < WIDTH; i++)
        squares += x[i] * x[i];
    const float factor = 1 / sqrtf(squares / WIDTH + 1e-5f);
    for (int i = 0; i < WIDTH; i++)
        y[i] = x[i] * factor * weight[i];
}

static void softmax(const float *restrict x, float *restrict y) {
    float most = x[0], sum = 0;
    for (int i = 0; i < CONTEXT; i++)
        most = fmaxf(most, x[i]);
    for (int i = 0; i < CONTEXT; i++)
        sum += y[i] = expf(x[i] - most);
    for (int i = 0; i < CONTEXT; i++)
        y[i] /= sum;
}

void block_in_loops(const block_inputs *restrict in, block_outputs *restrict out) {
    for (int t = 0; t < TOKENS; t++)
        rms_norm(in->x[t], in->weight, out->normed[t]);
    for (int row = 0; row < HEADS * TOKENS; row++)
        softmax(in->scores[row], out->attention[row]);
    for (int t = 0; t < TOKENS; t++) {
        for (int i = 0; i < WIDTH; i++)
            out->residual[t][i] = in->x[t][i] + in->attended[t][i];
        rms_norm(out->residual[t], in->weight, out->normed_again[t]);
        for (int i = 0; i < HIDDEN; i++)
            out->hidden[t][i] = in->gate[t][i] / (1 + expf(-in->gate[t][i])) * in->up[t][i];
    }
}
