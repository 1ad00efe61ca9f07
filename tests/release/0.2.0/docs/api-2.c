#include <elemtune.h>

int main(void) {
    const int32_t x[] = {-7, 99, 0, 99, 7};
    double y[3];

    elt_call call = ELT_CALL_INIT;
    call.op = ELT_OP_ANGLE;
    call.n = 3;
    call.in[0] = (elt_input){&x[4], ELT_I32, -2}; /* every other one, backwards */
    call.out = (elt_output){y, ELT_F64, 1};
    call.tier = ELT_TIER_REPRODUCIBLE;
    return elt_apply(&call) != ELT_OK || y[2] < 3.14;
}
