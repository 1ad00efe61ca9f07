/* Queueing a small launch takes the host longer than running it takes the GPU. So the launches are
 * captured in a graph first, and the events time the graph. */
#include "cuda/device.h"

typedef struct {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaEvent_t start, stop;
} stopwatch;

static bool fails(cudaError_t error) { return device_check(error, "timing") != ELT_OK; }

/* An empty graph takes no time however many launches it stands for, and would win every race. */
static bool has_work(cudaGraph_t graph) {
    size_t nodes = 0;
    if (!fails(cudaGraphGetNodes(graph, NULL, &nodes)) && nodes == 0)
        device_fail(ELT_ERROR_DEVICE, "it launched nothing on the call's stream");
    return nodes > 0;
}

static bool capture(stopwatch *w, elt_status (*queue)(void *, void *), void *state) {
    if (fails(cudaStreamCreate(&w->stream)) ||
        fails(cudaStreamBeginCapture(w->stream, cudaStreamCaptureModeRelaxed)))
        return false;
    const elt_status queued = queue(state, w->stream);
    const cudaError_t ended = cudaStreamEndCapture(w->stream, &w->graph);
    return queued == ELT_OK && !fails(ended) && has_work(w->graph) &&
           !fails(cudaGraphInstantiate(&w->ready, w->graph, 0)) &&
           !fails(cudaGraphUpload(w->ready, w->stream));
}

static bool replay(stopwatch *w, float *ms) {
    return !(fails(cudaEventCreate(&w->start)) || fails(cudaEventCreate(&w->stop)) ||
             fails(cudaEventRecord(w->start, w->stream)) ||
             fails(cudaGraphLaunch(w->ready, w->stream)) ||
             fails(cudaEventRecord(w->stop, w->stream)) ||
             device_check(cudaEventSynchronize(w->stop), "the kernel") ||
             fails(cudaEventElapsedTime(ms, w->start, w->stop)));
}

static void dismantle(const stopwatch *w) {
    if (w->stop)
        cudaEventDestroy(w->stop);
    if (w->start)
        cudaEventDestroy(w->start);
    if (w->ready)
        cudaGraphExecDestroy(w->ready);
    if (w->graph)
        cudaGraphDestroy(w->graph);
    if (w->stream)
        cudaStreamDestroy(w->stream);
}

elt_status device_time(elt_status (*queue)(void *state, void *stream), void *state, double *ns) {
    stopwatch w = {0};
    float ms = 0;
    const bool timed = capture(&w, queue, state) && replay(&w, &ms);
    dismantle(&w);
    *ns = ms * 1e6;
    return timed ? ELT_OK : ELT_ERROR_DEVICE;
}

/* ---- On the default stream ---- */

static _Thread_local stopwatch running;

elt_status device_start_clock(void) {
    return fails(cudaEventCreate(&running.start)) || fails(cudaEventCreate(&running.stop)) ||
                   fails(cudaEventRecord(running.start, NULL))
               ? ELT_ERROR_DEVICE
               : ELT_OK;
}

elt_status device_stop_clock(double *ns) {
    float ms = 0;
    const bool failed = fails(cudaEventRecord(running.stop, NULL)) ||
                        device_check(cudaEventSynchronize(running.stop), "the kernel") ||
                        fails(cudaEventElapsedTime(&ms, running.start, running.stop));
    dismantle(&running);
    running = (stopwatch){0};
    *ns = ms * 1e6;
    return failed ? ELT_ERROR_DEVICE : ELT_OK;
}
