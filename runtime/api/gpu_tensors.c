#include "runtime/api/gpu_tensors.h"

#include "runtime/arrays/operands.h"
#include "runtime/dispatch/record.h"
#include "runtime/gpu/gpu.h"

bool elt_takes_one_launch(const elt_variant *v, const elt_layout *layout) {
    return v->def.isa == ELT_ISA_CUDA && v->plugin == 0 && layout->rank <= 1 + ELT_MAX_OUTER_AXES;
}

elt_status elt_launch_tensors(const elt_variant *v, const elt_call *call,
                              const elt_layout *layout) {
    const elt_status status = elt_check_params(call->op, call->params);
    if (status != ELT_OK)
        return status;
    if (elt_is_recording())
        elt_record_call(call->op, v->def.dtype, call->device, call->tier, call->n);

    elt_call row = *call;
    row.n = (size_t)layout->axes[0].size;
    elt_outer_axes outer = {.count = layout->rank - 1};
    for (int k = 0; k < layout->tensors; k++) {
        const int input = k - layout->outputs;
        const int64_t stride = layout->axes[0].strides[k];
        if (input < 0)
            *elt_output_of(&row, k) =
                (elt_output){layout->data[k], elt_output_of(call, k)->dtype, stride};
        else
            *elt_input_of(&row, input) =
                (elt_input){layout->data[k], elt_input_of(call, input)->dtype, stride};
        for (int a = 0; a < outer.count; a++) {
            outer.axes[a].size = (uint64_t)layout->axes[a + 1].size;
            *(input < 0 ? &outer.axes[a].out[k] : &outer.axes[a].in[input]) =
                layout->axes[a + 1].strides[k];
        }
    }
    elt_params_copy copy;
    return elt_run_on_gpu(v, &row, elt_kernel_params(call->op, v->def.dtype, call->params, &copy),
                          &outer);
}
