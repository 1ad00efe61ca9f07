#include <dlpack/dlpack.h>
#include <elemtune/dlpack.h>

elt_status sine(DLTensor x, DLTensor y) {
    elt_call call = ELT_CALL_INIT; /* only op, params, tier, threads and stream are read */
    call.op = ELT_OP_SIN;
    const DLManagedTensor in = {.dl_tensor = x}, out = {.dl_tensor = y};
    const DLManagedTensor *inputs[] = {&in}, *outputs[] = {&out};
    return elt_apply_tensors(&call, inputs, 1, outputs, 1, 0);
}
