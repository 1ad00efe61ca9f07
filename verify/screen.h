/* Quick estimates of the built-in ops, which spare the oracle all but the close calls. They are the
 * formulas of the scalar kernels, left unrounded, so the oracle audits them as it goes. */
#pragma once

#include "verify/subject.h"

/* In long double. */
elt_wide screen_real(const subject *s, const operands *x);
elt_wide screen_complex(const subject *s, const operands *x);

/* In double, for a unary op. A complex result takes two doubles. */
void screen_f32(const subject *s, size_t n, const float *x, double *values);
