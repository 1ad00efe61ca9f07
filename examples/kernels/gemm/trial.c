#include <elemtune/trial.h>

#include "gemm.h"

/* Settings add in different orders, so they need a tolerance. */
void gemm_trial(elt_trial *trial, __typeof__(gemm) *kernel, const size_t *size) {
    const size_t m = size[0], n = size[1], k = size[2];
    const float *a = elt_trial_input(trial, ELT_F32, m * k, -1, 1);
    const float *b = elt_trial_input(trial, ELT_F32, k * n, -1, 1);
    float *c = elt_trial_output(trial, ELT_F32, m * n, 1e-4);
    while (elt_trial_next(trial))
        kernel(a, b, c, m, n, k);
}
