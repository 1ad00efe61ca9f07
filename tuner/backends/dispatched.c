#include "tuner/backends/dispatched.h"

#include "runtime/api/explain.h"
#include "runtime/gpu/gpu.h"
#include "tuner/backends/device.h"

elt_status call_for(entry_key key, size_t n, elt_call *call) {
    elt_dtype result;
    const elt_signature signature = elt_signature_of(key.op, key.dtype);
    *call = elt_call_on(key.op, &signature, n, &(elt_arrays){0});
    call->tier = key.tier;
    call->device = chosen_device().kind;
    call->device_index = chosen_device().index;
    const elt_status status = elt_result_dtype(key.op, key.dtype, &result);
    /* Integers may be promoted, and the outputs are then those of the dtype that they become. */
    if (status == ELT_OK && result != call->out.dtype)
        call->out.dtype = call->second_out.dtype = result;
    return status;
}

elt_status explain_call(entry_key key, size_t n, int32_t threads, elt_explanation *explanation,
                        const char **why) {
    elt_call call;
    const elt_status status = call_for(key, n, &call);
    call.threads = threads;
    *explanation = (elt_explanation){.size = sizeof *explanation};
    return status == ELT_OK ? elt_explain_why(&call, explanation, why) : status;
}

const elt_variant *dispatched_variant(entry_key key, size_t n) {
    const device d = chosen_device();
    elt_target *target = &elt_cpu;
    elt_band band;
    if ((d.kind != ELT_DEVICE_CPU && elt_open_gpu(d.kind, d.index, &target) != ELT_OK) ||
        elt_find_band(target, key.op, key.dtype, key.tier, n, &band) != ELT_OK)
        return NULL;
    return band.variant;
}
