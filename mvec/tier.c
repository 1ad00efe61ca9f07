/* A tier's functions, and their choice of ISA. */
#include "mvec/classes.h"
#include "runtime/base/cpu.h"

extern elt_libm_function *const elt_by_libm_f32[], *const elt_by_libm_f64[];

#define BY_LIBM_F32(OP, ...) {.by_libm = &elt_by_libm_f32[VECTOR_##OP]},
#define BY_LIBM_F64(OP, ...) {.by_libm = &elt_by_libm_f64[VECTOR_##OP]},
elt_vector_functions TIER = {{VECTOR_FUNCTIONS(BY_LIBM_F32)}, {VECTOR_FUNCTIONS(BY_LIBM_F64)}};

/* These functions have no call that sets them up. Indirect symbols would do without a constructor,
 * but the loader resolves those of a preloaded library before it has relocated it, and complains.
 * A program's own constructors have priorities from 101 on, and may call the functions. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif
static __attribute__((constructor(100))) void take_lanes(void) {
    __attribute__((unused)) const elt_isa widest = elt_cpu_widest_isa();
#define X(ISA, install)                          \
    extern void install(void);                   \
    if (elt_isa_includes(widest, ELT_ISA_##ISA)) \
        install();
#include "units.inc"
}
