#include <elemtune.h>

elt_status tanh_on_gpu(size_t n, const elt_bf16 *x, elt_bf16 *y, void *stream) {
    elt_call call = ELT_CALL_INIT;
    call.op = ELT_OP_TANH;
    call.n = n;
    call.in[0] = (elt_input){x, ELT_BF16, 1};
    call.out = (elt_output){y, ELT_BF16, 1};
    call.device = ELT_DEVICE_CUDA;
    call.device_index = 0;
    call.stream = stream;
    return elt_apply(&call);
}
