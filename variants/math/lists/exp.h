/* The exponential family on f32 and f64, but for tanh. Where a table algorithm has no FAST row
 * beside it, it serves that tier too. */
#pragma once

#include "math/common/cosh.h"
#include "math/common/exp2.h"
#include "math/common/expm1.h"
#include "math/common/sinh.h"

/* clang-format off */
#define EXP_KERNELS(X) \
    X(COSH, poly, unary, cosh_poly, cosh_rare, BY_REGISTERS(4, 2), PORTABLE) \
    IF_EXTENDED(X(COSH, table, unary, cosh_table, NULL, 4, 0)) \
    UNLESS_EXTENDED(X(COSH, fast, unary, cosh_fast, cosh_rare, 3, FAST)) \
    X(EXP2, poly, unary, exp2_poly, exp2_rare, 4, PORTABLE) \
    IF_EXTENDED(X(EXP2, table, unary, exp2_table, NULL, 4, 0)) \
    UNLESS_EXTENDED(X(EXP2, fast, unary, exp2_fast, exp2_rare, 4, FAST)) \
    X(EXPM1, poly, unary, expm1_poly, expm1_rare, BY_REGISTERS(4, 3), PORTABLE) \
    X(EXPM1, fast, unary, expm1_fast, expm1_rare, BY_REGISTERS(6, 3), FAST) \
    IF_EXTENDED(X(EXPM1, table, unary, expm1_table, expm1_rare, 4, 0)) \
    IF_EXTENDED(X(EXPM1, fasttable, unary, expm1_fast_table, expm1_rare, 4, FAST)) \
    X(SINH, poly, unary, sinh_poly, sinh_rare, BY_REGISTERS(4, 2), PORTABLE) \
    X(SINH, fast, unary, sinh_fast, sinh_rare, BY_REGISTERS(6, 3), FAST)
/* clang-format on */
