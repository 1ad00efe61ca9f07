/* sqrt and reciprocal round correctly where that is hardest: all but on a tie. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/arrays/cast.h"
#include "support/memory.h"
#include "tests/kernels/support.h"

enum { N = 4096 };

__extension__ typedef __int128 double_word;

/* The square of a tie, less `miss`, which is 1 mod 8. Each bit of the tie clears one more bit of
 * that difference, until `digits` are enough for it. */
static double nearly_a_square(int64_t miss, int digits) {
    double_word tie = 1;
    for (int bit = 3; bit < digits + 2; bit++)
        tie += ((tie * tie - miss) >> bit & 1) << (bit - 1);
    if (tie >> digits == 0)
        tie = ((double_word)2 << digits) - tie;
    return ldexp((double)((tie * tie - miss) >> (digits + 2)), -digits);
}

/* 1 / (1 - e) is 1 + e + e^2 + ..., and e is an odd number of half places. */
static double nearly_an_inverse(int64_t odd, int digits) { return 1 - ldexp((double)odd, -digits); }

/* From the nearest misses to those of a thousandth of a place, in many binades. */
static double hard_input(elt_op op, int digits, size_t i) {
    const double reach = op == ELT_OP_SQRT ? digits - 13 : (digits - 11) / 2.;
    const int64_t step = (int64_t)exp2(reach * (double)i / N) * (i % 2 ? -1 : 1);
    const double x = op == ELT_OP_SQRT ? nearly_a_square(8 * step + 1, digits)
                                       : nearly_an_inverse(2 * llabs(step) - 1, digits);
    return ldexp(x, 2 * ((int)(i % 101) - 50));
}

static double by_the_divider(elt_op op, elt_dtype dtype, double x) {
    if (dtype == ELT_F32)
        return op == ELT_OP_SQRT ? sqrtf((float)x) : 1 / (float)x;
    return op == ELT_OP_SQRT ? sqrt(x) : 1 / x;
}

CELL_TEST(near_ties_round_correctly) {
    const elt_op op = cell->check.op;
    const elt_dtype dtype = cell->check.dtype;
    if ((op != ELT_OP_SQRT && op != ELT_OP_RECIPROCAL) || (dtype != ELT_F32 && dtype != ELT_F64))
        return;
    const subject *s = &cell->subject;
    const arrays expected = new_arrays(s, N);
    for (size_t i = 0; i < N; i++) {
        const double x = hard_input(op, dtype == ELT_F32 ? FLT_MANT_DIG : DBL_MANT_DIG, i);
        const arrays element = slice_of(s, expected, i, 1);
        write_elements(dtype, 1, &(elt_wide){x, 0}, element.in[0]);
        write_elements(dtype, 1, &(elt_wide){by_the_divider(op, dtype, x), 0}, element.out);
    }
    arrays got = expected;
    got.out = allocate(N, s->out->bytes);
    FOR_EACH_TESTED(v, cell) {
        if (v->def.flags & ELT_VARIANT_FAST)
            continue;
        run(s, v, got);
        expect_bits(s, v, expected, got.out, "near a tie");
    }
    free(got.out);
    free_arrays(expected);
}

TEST_GROUP(ties, cmocka_unit_test(near_ties_round_correctly))
