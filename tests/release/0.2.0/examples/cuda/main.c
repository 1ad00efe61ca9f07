/* Captures two calls on device arrays in a CUDA graph, and replays it. */
#include <cuda_runtime_api.h>
#include <elemtune.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 20 };

static void check(elt_status status) {
    if (status != ELT_OK) {
        fprintf(stderr, "elemtune: %s\n", elt_last_error());
        exit(1);
    }
}

static void check_cuda(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
        exit(1);
    }
}

int main(void) {
    elt_call tanh = ELT_CALL_INIT;
    tanh.op = ELT_OP_TANH;
    tanh.n = N;
    tanh.in[0].dtype = tanh.out.dtype = ELT_BF16;
    tanh.device = ELT_DEVICE_CUDA;

    elt_explanation choice = {.size = sizeof choice};
    check(elt_explain(&tanh, &choice));
    printf("%s serves, by the %s\n", choice.variant, choice.source);

    void *x;
    cudaStream_t stream;
    check_cuda(cudaMalloc(&x, N * sizeof(elt_bf16)));
    check_cuda(cudaStreamCreate(&stream));
    tanh.in[0].data = tanh.out.data = x;
    tanh.stream = stream;

    const elt_bf16 half = 0x3f00;
    elt_call fill = tanh;
    fill.op = ELT_OP_FILL;
    fill.params = &half;

    cudaGraph_t graph;
    cudaGraphExec_t ready;
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    check(elt_apply(&fill));
    check(elt_apply(&tanh));
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphInstantiateWithFlags(&ready, graph, 0));
    check_cuda(cudaGraphLaunch(ready, stream));

    /* A copy with a cast: the CPU widens the last result for printing. */
    elt_bf16 last;
    float widened;
    check_cuda(cudaMemcpy(&last, (elt_bf16 *)x + N - 1, sizeof last, cudaMemcpyDeviceToHost));
    elt_call widen = ELT_CALL_INIT;
    widen.op = ELT_OP_REAL;
    widen.n = 1;
    widen.in[0] = (elt_input){&last, ELT_BF16, 1};
    widen.out = (elt_output){&widened, ELT_F32, 1};
    check(elt_apply(&widen));
    printf("tanh(0.5) = %.4f\n", widened);
    return 0;
}
