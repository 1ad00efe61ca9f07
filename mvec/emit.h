/* Turns the rows of math files (see math/rows.h) into functions on one register. unit.c.in shows
 * what the includer defines.
 *
 * Programs that are linked with -ffast-math flush subnormal numbers to zero, and to read that mode
 * would take longer than most calls. It matters only in fragile lanes, in which a term or a factor
 * that counts is subnormal. So those are treated as rare, and the mode is read only
 * once one turns up. */
#pragma once

#include "math/rows.h"
#include "math/shapes/real.h"
#include "mvec/classes.h"
#include "runtime/base/fp_mode.h"

typedef JOIN(CLASS, register) whole_register;
typedef ON_REGISTERS(whole_register, on_lanes);

/* ---- Fragile lanes ---- */

/* Beside anything larger, a subnormal term counts for nothing. */
#define LEAST_STURDY BY_WIDTH(0x1p-60f, 0x1p-800)

/* The addition takes the bits of these magnitudes, but not of 0, to the largest signed integers. */
LANE_FN vmask is_tiny(vreal x) {
    const vbits offset = SIGN_BIT - v_bits(v_splat(LEAST_STURDY));
    return b_gt(v_bits(v_abs(x)) + offset, offset);
}

/* From the first input, and from what the main path made of it. */
LANE_FN vmask fragile_lanes(fragility kind, vreal x, vresult y) {
    switch (kind) {
    case TINY_INPUT:
        return is_tiny(x);
    case TINY_RESULT:
        return is_tiny(y.value);
    case HUGE_INPUT:
        return v_gt(v_abs(x), 1 / LEAST_STURDY);
    case RARE_INPUT:
        return y.rare;
    default:
        return m_none();
    }
}

/* ---- A call ---- */

static __attribute__((noinline, cold, unused)) whole_register
in_default_mode(on_lanes *function, whole_register a, whole_register b, void *second) {
    ELT_IN_DEFAULT_MODE();
    return function(a, b, second);
}

typedef struct {
    step_fn step;
    int outputs;
    const char *algorithm;
} math_row;

/* `settling` is the same function with `settle` set, which finishes rare lanes. */
SHAPE_FN whole_register call_row(math_row row, fragility fragile, on_lanes *settling, bool settle,
                                 whole_register a, whole_register b, void *second) {
    const step_output output = row.step((step_input){{{(vbits)a}}, {{(vbits)b}}, .settle = settle});
    const vresult y = except_where(output.rare, v_real(output.out.reg[0]));
    const vmask is_fragile = fragile_lanes(fragile, (vreal)a, y);
    if (!settle && __builtin_expect(m_any(m_or(y.rare, is_fragile)), 0))
        return settling(a, b, second);
    if (settle && m_any(is_fragile) && !elt_vector_mode_is_default())
        return in_default_mode(settling, a, b, second);
    if (row.outputs == 2)
        b_store(second, output.second.reg[0]);
    return (whole_register)y.value;
}

/* ---- A function. As without a table, the last row that suits the tier serves it ---- */

#define SUITS(flags) (IS_STAND_IN ? !((flags) & (FAST | RIVAL)) : ((flags)&PORTABLE) != 0)

#define DEFINE_ROW(op, algorithm, shape, math, rare, unroll, flags) \
    DEFINE_STEP(op##_##algorithm##_step, op, shape, math, rare, flags)
#define TAKE_ROW(op, algorithm, shape, math, rare, unroll, flags) \
    if (SUITS(flags))                                             \
        row = (math_row){op##_##algorithm##_step, shape##_layout().outputs, #algorithm};

#define FUNCTION_OF(OP) (&TIER.DTYPE[VECTOR_##OP])

/* A caller of the stand-in may have this class's registers, and yet lack FMA or AVX-512 DQ. The
 * empty statement keeps the math behind the test. */
#if IS_STAND_IN && defined(__x86_64__)
#define LEAVE_UNLESS_INSTALLED(OP)                                             \
    if (__builtin_expect(!FUNCTION_OF(OP)->on[ON_ISA].code, 0))                \
        return JOIN(JOIN(elt, CLASS), by_libm)(a, b, second, FUNCTION_OF(OP)); \
    __asm__ volatile("" : "+v"(a), "+v"(b));
#else
#define LEAVE_UNLESS_INSTALLED(OP)
#endif

#if IS_STAND_IN
#define EXPORT(OP, parameters, name)                            \
    __attribute__((alias(#OP "_quick"), visibility("default"))) \
    on_lanes OP##_symbol __asm__(SYMBOL_PREFIX parameters "_" #name BY_WIDTH("f", ""));
#else
#define EXPORT(...)
#endif
#define EXPORT_MAP(OP, name) EXPORT(OP, "v", name)
#define EXPORT_BINARY(OP, name) EXPORT(OP, "vv", name)
#define EXPORT_PAIR(OP, name)

#define DEFINE_FUNCTION(OP, name, form, fragile)                                            \
    REAL_##OP##_KERNELS(DEFINE_ROW) SHAPE_FN math_row OP##_row(void) {                      \
        math_row row;                                                                       \
        REAL_##OP##_KERNELS(TAKE_ROW) return row;                                           \
    }                                                                                       \
    static __attribute__((flatten, noinline)) ON_REGISTERS(whole_register, OP##_settling) { \
        return call_row(OP##_row(), fragile, OP##_settling, true, a, b, second);            \
    }                                                                                       \
    static __attribute__((flatten)) ON_REGISTERS(whole_register, OP##_quick) {              \
        LEAVE_UNLESS_INSTALLED(OP)                                                          \
        return call_row(OP##_row(), fragile, OP##_settling, false, a, b, second);           \
    }                                                                                       \
    EXPORT_##form(OP, name)

#define INSTALL_FUNCTION(OP, ...) \
    FUNCTION_OF(OP)->on[ON_ISA] = \
        (elt_lane_function){(void (*)(void))OP##_quick, OP##_row().algorithm};

#define EMIT_FUNCTIONS(install, FUNCTIONS) \
    FUNCTIONS(DEFINE_FUNCTION)             \
    void install(void) { FUNCTIONS(INSTALL_FUNCTION) }
