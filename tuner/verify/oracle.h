/* Exact values, from MPFR and MPC, or from the reference of a plugin's op. */
#pragma once

#include "tuner/verify/subject.h"

/* The op's value, rounded to odd: it lies on the same side of every double, and of every midpoint
 * between two, as the exact value. Parts far beyond the range of double are pulled in, keeping
 * their signs and their ratio. No input takes more than a few milliseconds. */
elt_wide oracle_value(const subject *s, const operands *x);

/* Frees what MPFR has cached for the calling thread. */
void oracle_leave_thread(void);
