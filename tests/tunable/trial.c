#include <elemtune/trial.h>

#include "twice.h"

void twice_trial(elt_trial *trial, __typeof__(twice) *kernel, const size_t *size) {
    const float *in = elt_trial_input(trial, ELT_F32, size[0] * size[1], -1, 1);
    float *out = elt_trial_output(trial, ELT_F32, size[0] * size[1], 1e-5);
    while (elt_trial_next(trial))
        kernel(in, out, size[0], size[1]);
}
