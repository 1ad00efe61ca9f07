/* y ln 2 less whole turns, for a finite y of at least 2 in magnitude, by the method and the table
 * of math/common/huge_angle.h. The error is a few ULPs of 1 in `wide`. */
#pragma once

#include "f64/doubles.h"
#include "formulas.h"

#include "../math/complex/generated/exp2.h"

static inline wide angle_of_exp2(double y) {
    const int span_length = 32, span = (ilogb(y) - 1) / span_length;
    const double scaled = scalbn(y, -span * span_length);
    wide turns = 0;
    for (size_t i = 0; i < sizeof TURNS_OF_EXP2 / sizeof *TURNS_OF_EXP2; i++) {
        const double word = TURNS_OF_EXP2[i][span];
        const double hi = scaled * word, lo = fma(scaled, word, -hi);
        turns += (wide)(hi - rint(hi)) + (lo - rint(lo));
        turns -= rint(turns);
    }
    return 2 * PI * turns;
}
