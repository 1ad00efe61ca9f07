/* log x to about 61 bits. With x = 2^k m, and m from 3/4 to 3/2, a table gives a 26-bit number near
 * 1/m, and its logarithm. Then
 *
 *     log x = k ln2 - log(inverse) + log(1 + r),   where r = m inverse - 1.
 *
 * Each half of m multiplies the inverse exactly, so r is known in full. Around x = 1 the first two
 * terms are 0, and the relative error stays small. */
#pragma once

#include "scalar/f64/doubles.h"

#include "math/f64/generated/scalar_log.h"

/* log x + doublings ln2, for a positive normal x. */
DOUBLE_FN double_pair log_pair(double x, int doublings) {
    const int dropped = 52 - LOG_ROW_BITS;
    const uint64_t past = bits_of_double(x) - bits_of_double(0.75) + ((uint64_t)1 << (dropped - 1));
    const double *row = LOG_ROWS + 3 * ((past >> dropped) % (1 << LOG_ROW_BITS));
    const double k = (double)(((int64_t)past >> 52) + doublings);
    const double m = double_of_bits(bits_of_double(x) - (past >> 52 << 52));

    const double m_head = leading_26_bits(m);
    const double_pair r = ordered_sum(m_head * row[0] - 1, (m - m_head) * row[0]);
    const double_pair sum = ordered_sum(k * LOG_2_HI + row[1], r.big);
    const double tail = r.big * r.big * POLYNOMIAL(r.big, LOG_TAIL);
    return (double_pair){sum.big, ((k * LOG_2_LO + row[2]) + (sum.small + r.small)) + tail};
}

/* The logarithm of a pair whose small part is within an ULP of its big one. */
DOUBLE_FN double_pair log_of_pair(double_pair x) {
    const double_pair y = log_pair(x.big, 0);
    return (double_pair){y.big, y.small + x.small / x.big};
}
