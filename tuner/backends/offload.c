/* An offloading variant takes host arrays and waits for its result, so it races the CPU's variants
 * on the CPU's backend, once the thread has the right GPU. */
#include "tuner/backends/backend.h"
#include "tuner/backends/device.h"

static backend host;

static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    enter_chosen_gpu();
    host.sample(trials, count, rounds, ns);
}

static bool agrees_with_short_calls(const elt_variant *v, size_t n) {
    enter_chosen_gpu();
    return host.agrees_with_short_calls(v, n);
}

backend offload_backend(size_t largest_bytes) {
    static const int32_t no_threads[] = {0};
    backend b = host = cpu_backend(largest_bytes);
    b.kind = chosen_device().kind;
    b.device = chosen_target_name();
    b.thread_counts = no_threads;
    b.runner = &run_on_chosen_device;
    b.enter = enter_chosen_gpu;
    b.sample = sample;
    b.agrees_with_short_calls = agrees_with_short_calls;
    return b;
}
