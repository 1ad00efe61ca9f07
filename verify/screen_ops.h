/* Picks a scalar formula by the op's id. The includer defines `wide`, and NUMBER_OPS as the header
 * of the formulas on real or on complex numbers. */
#pragma once

#include NUMBER_OPS

#include "variants/scalar/call.h"
#include "verify/screen.h"

#define INPUT(index, name, rule) , x[index]
#define PARAMS() , s->params
#define VALUE() , x[0]
#define OUTPUT(index, name, rule) outputs[index] = OUTPUT_##name(result);

#define CASE(ID, name, form, ...)                                             \
    case ELT_OP_##ID: {                                                       \
        const __auto_type result = CALL_OP(name, form, INPUT, PARAMS, VALUE); \
        ELT_OPERANDS_##form(NOTHING, OUTPUT, NOTHING, NOTHING) break;         \
    }

static inline wide_complex estimate(const subject *s, const number x[ELT_MAX_INPUTS]) {
    wide_complex outputs[ELT_MAX_OUTPUTS] = {NAN, NAN};
    switch (s->op) { ELT_OPS(CASE) }
    return outputs[s->output];
}
