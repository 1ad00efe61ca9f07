/* Streams and graphs. A launch calls the kernel for each thread of the grid in turn. */
#include "graph.h"

#include <stdlib.h>
#include <string.h>

__thread dim3 threadIdx, blockIdx, blockDim, gridDim;

struct emulated_graph {
    size_t count, room;
    operation *operations;
};

static void carry_out(const operation *work) {
    if (!work->kernel) {
        memcpy(work->to, work->from, work->bytes);
        return;
    }
    gridDim = work->grid;
    blockDim = work->block;
    /* Backwards, as a kernel must not count on any order. */
    for (blockIdx.x = gridDim.x; blockIdx.x-- > 0;)
        for (threadIdx.x = blockDim.x; threadIdx.x-- > 0;)
            run_thread(work);
}

void submit(const operation *work, emulated_stream *stream) {
    struct emulated_graph *graph = stream ? stream->graph : NULL;
    if (graph) {
        if (graph->count == graph->room) {
            graph->room = 2 * graph->room + 1;
            graph->operations = reallocarray(graph->operations, graph->room, sizeof *work);
        }
        graph->operations[graph->count++] = *work;
    } else if (!stream || !stream->capturing) {
        carry_out(work);
    }
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    *stream = calloc(1, sizeof(emulated_stream));
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return free(stream), cudaSuccess; }

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    (void)mode;
    ((emulated_stream *)stream)->graph = calloc(1, sizeof(struct emulated_graph));
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    *graph = ((emulated_stream *)stream)->graph;
    ((emulated_stream *)stream)->graph = NULL;
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, void *nodes, size_t *count) {
    (void)nodes;
    *count = graph->count;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *ready, cudaGraph_t graph,
                                 unsigned long long flags) {
    return (void)flags, *ready = graph, cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t ready, cudaStream_t stream) {
    return (void)ready, (void)stream, cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
    for (size_t i = 0; i < ready->count; i++)
        submit(&ready->operations[i], stream);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) { return (void)ready, cudaSuccess; }

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    free(graph->operations);
    free(graph);
    return cudaSuccess;
}
