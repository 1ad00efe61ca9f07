/* The operands of a call by their numbers. elt_call grew at its end, so they do not lie in a row.
 */
#pragma once

#include "elemtune/plugin.h"

static inline elt_input *elt_input_of(const elt_call *call, uint32_t index) {
    return (elt_input *)(index < 2 ? &call->in[index] : &call->third_in);
}

static inline elt_output *elt_output_of(const elt_call *call, uint32_t index) {
    return (elt_output *)(index < 1 ? &call->out : &call->second_out);
}
