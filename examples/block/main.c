/* Does the block with elemtune and with plain loops, checks that they agree, and times both. */
#include <elemtune.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "block.h"

static void check(elt_status status) {
    if (status != ELT_OK) {
        fprintf(stderr, "%s\n", elt_last_error());
        exit(1);
    }
}

static void block_in_calls(const block_inputs *in, block_outputs *out) {
    check(elt_rms_norm_f32(TOKENS, WIDTH, *in->x, in->weight, *out->normed, NULL));
    check(elt_softmax_f32((size_t)HEADS * TOKENS, CONTEXT, *in->scores, *out->attention));
    check(elt_add_f32((size_t)TOKENS * WIDTH, *in->x, *in->attended, *out->residual));
    check(elt_rms_norm_f32(TOKENS, WIDTH, *out->residual, in->weight, *out->normed_again, NULL));
    /* A token at a time, so that the product finds it in the cache. */
    for (int t = 0; t < TOKENS; t++) {
        check(elt_silu_f32(HIDDEN, in->gate[t], out->hidden[t]));
        check(elt_multiply_f32(HIDDEN, out->hidden[t], in->up[t], out->hidden[t]));
    }
}

static _Alignas(64) union {
    block_inputs named;
    float all[sizeof(block_inputs) / sizeof(float)];
} inputs;

static _Alignas(64) union {
    block_outputs named;
    float all[sizeof(block_outputs) / sizeof(float)];
} ours, theirs;

static double microseconds(void (*block)(const block_inputs *, block_outputs *),
                           block_outputs *out) {
    struct timespec start, end;
    block(&inputs.named, out); /* to fill the caches */
    clock_gettime(CLOCK_MONOTONIC, &start);
    block(&inputs.named, out);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) * 1e6 + (double)(end.tv_nsec - start.tv_nsec) / 1e3;
}

int main(void) {
    for (size_t i = 0; i < sizeof inputs.all / sizeof(float); i++)
        inputs.all[i] = 3 * sinf((float)i);
    double in_calls = INFINITY, in_loops = INFINITY;
    for (int round = 0; round < 100; round++) {
        in_calls = fmin(in_calls, microseconds(block_in_calls, &ours.named));
        in_loops = fmin(in_loops, microseconds(block_in_loops, &theirs.named));
    }
    for (size_t i = 0; i < sizeof ours.all / sizeof(float); i++)
        if (!(fabsf(ours.all[i] - theirs.all[i]) <= 1e-5f * fabsf(theirs.all[i]))) {
            fprintf(stderr, "element %zu is %g here, and %g in the loops\n", i, ours.all[i],
                    theirs.all[i]);
            return 1;
        }
    printf("elemtune takes %.0f us, and loops under -ffast-math %.0f us: %.2fx.\n", in_calls,
           in_loops, in_loops / in_calls);
}
