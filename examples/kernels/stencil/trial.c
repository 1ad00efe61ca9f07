#include <elemtune/trial.h>

#include "stencil.h"

void stencil_trial(elt_trial *trial, __typeof__(stencil) *kernel, const size_t *size) {
    const size_t rows = size[0], columns = size[1];
    const size_t with_border = (rows + STENCIL_BORDER) * (columns + STENCIL_BORDER);
    const float *in = elt_trial_input(trial, ELT_F32, with_border, 0, 1);
    const float *weights = elt_trial_input(trial, ELT_F32, STENCIL_SIDE * STENCIL_SIDE, 0, 1);
    float *out = elt_trial_output(trial, ELT_F32, rows * columns, 1e-5);
    while (elt_trial_next(trial))
        kernel(in, weights, out, rows, columns);
}
