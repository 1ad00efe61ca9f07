/* This is apart from its test, as it must be compiled for the registers that it passes. */
#include "tests/loops/flushing_fault.h"

#include "mvec/classes.h"
#include "runtime/base/fp_mode.h"

#ifdef __x86_64__
typedef d_register whole_register;
#else
typedef n_register whole_register;
#endif

static ON_REGISTERS(whole_register, (*sound));

static ON_REGISTERS(whole_register, wrong_when_flushing) {
    const float factor = elt_vector_mode_is_default() ? 1 : 0.5f;
    return sound(a, b, second) * factor;
}

void spoil_when_flushing(elt_lane_function *function) {
    sound = (__typeof__(sound))function->code;
    function->code = (void (*)(void))wrong_when_flushing;
}
