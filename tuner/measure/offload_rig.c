/* An offloading variant takes host arrays and waits for its result, so it races the CPU's variants
 * on the CPU's rig, once the thread has the right GPU. */
#include "tuner/measure/device.h"
#include "tuner/measure/gpu.h"
#include "tuner/measure/rig.h"

static rig host;

static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    enter_chosen_gpu();
    host.sample(trials, count, rounds, ns);
}

static bool agrees_with_short_calls(const elt_variant *v, size_t n) {
    enter_chosen_gpu();
    return host.agrees_with_short_calls(v, n);
}

static bool default_plan(elt_op op, elt_dtype dtype, elt_tier tier, elt_plan *plan) {
    return elt_default_plan_on(chosen_device().kind, op, dtype, tier, plan);
}

rig offload_rig(size_t largest_bytes) {
    static const int32_t no_threads[] = {0};
    rig r = host = cpu_rig(largest_bytes);
    r.kind = chosen_device().kind;
    r.device = chosen_target_name();
    r.thread_counts = no_threads;
    r.runner = &run_on_chosen_device;
    r.enter = enter_chosen_gpu;
    r.runs = runs_on_chosen_device;
    r.default_plan = default_plan;
    r.sample = sample;
    r.agrees_with_short_calls = agrees_with_short_calls;
    return r;
}
