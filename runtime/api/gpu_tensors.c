#include "runtime/api/gpu_tensors.h"

#include "runtime/arrays/job.h"
#include "runtime/dispatch/record.h"
#include "runtime/gpu/gpu.h"

static elt_status launch_once(const elt_variant *v, elt_call call, const elt_layout *layout) {
    if (elt_is_recording())
        elt_record_call(call.op, v->def.dtype, call.device, call.tier, call.n);
    elt_outer_axes outer = {.count = layout->rank - 1};
    for (int a = 0; a < outer.count; a++) {
        const elt_axis *axis = &layout->axes[a + 1];
        outer.axes[a].size = (uint64_t)axis->size;
        for (int k = 0, input = -layout->outputs; k < layout->tensors; k++, input++)
            *(input < 0 ? &outer.axes[a].out[k] : &outer.axes[a].in[input]) = axis->strides[k];
    }
    elt_aim_call(&call, layout, layout->data);
    return elt_run_on_gpu(v, &call, call.params, &outer);
}

static elt_status launch_each_row(elt_call call, elt_layout *layout) {
    int longest = 0;
    for (int i = 1; i < layout->rank; i++)
        longest = layout->axes[i].size > layout->axes[longest].size ? i : longest;
    elt_move_axis(layout, longest, 0);

    elt_tiling rows;
    elt_tile row;
    elt_cut_rows(&rows, layout);
    elt_seek_tile(&row, &rows, 0, call.n);
    elt_status status = ELT_OK;
    while (status == ELT_OK && elt_next_tile(&row)) {
        elt_aim_call(&call, layout, row.origins);
        status = elt_apply(&call);
    }
    return status;
}

/* A plugin's variant takes one row at a time. */
elt_status elt_launch_tensors(const elt_variant *v, const elt_call *call, elt_layout *layout) {
    elt_params_copy copy; /* a row may overwrite the value of a fill */
    elt_call own = *call;
    own.params = elt_kernel_params(call->op, v->def.dtype, call->params, &copy);
    if (v->def.isa == ELT_ISA_CUDA && v->plugin == 0 && layout->rank <= 1 + ELT_MAX_OUTER_AXES)
        return launch_once(v, own, layout);
    return launch_each_row(layout->tensors > layout->outputs ? *call : own, layout);
}
