/* The exact results of a reduction on one row, from MPFR. */
#pragma once

#include "verify/subject.h"

/* An error counts in ULPs of the yardstick. Each part of a complex result has its own. */
typedef struct {
    elt_wide value, yardstick;
} row_result;

/* Inputs that the op lacks are NULL. `results` has room for a row. */
void row_oracle(const subject *s, size_t n, const elt_wide *const inputs[ELT_MAX_INPUTS],
                row_result results[]);
